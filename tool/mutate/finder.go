package mutate

import (
	"cmp"
	"strings"

	"bmc/tla/ir"
	"bmc/tla/value"
)

type mutationFinder struct {
	mutations   []Mutation
	seen        map[Mutation]bool // without their Action
	visited     ir.Memo[struct{}]
	visitedDefs map[*ir.Def]bool
}

func (f *mutationFinder) add(kind Kind, name string, x *ir.Expr, replacement string) {
	mutation := Mutation{Kind: kind, Span: x.Span, Replacement: replacement, op: x.Op}
	isUserCode := x.Span.File != nil && !x.Span.File.Builtin && (kind == Fairness || !x.Span.IsSynthetic())
	if isUserCode && !f.seen[mutation] && (x.Op != ir.Literal || x.Value != value.Bool(replacement == "TRUE")) {
		f.seen[mutation], mutation.Action = true, name
		f.mutations = append(f.mutations, mutation)
	}
}

// visitExpr collects the conditions, filters and comparisons of x, which occurs in the definition called name. It skips
// recursive definitions, whose mutants would mostly not terminate, and assertions, which are checks.
func (f *mutationFinder) visitExpr(x *ir.Expr, name string) {
	switch x.Op {
	case ir.Enabled, ir.Assert, ir.Print:
		return
	case ir.If:
		f.add(Condition, name, x.Args[0], "TRUE")
		f.add(Condition, name, x.Args[0], "FALSE")
	case ir.SetFilter:
		f.add(Filter, name, x.Args[0], "TRUE")
	case ir.Less, ir.LessEqual, ir.Greater, ir.GreaterEqual:
		f.add(Boundary, name, x, boundaries[x.Op].text)
	}
	for child := range x.Children {
		f.visitExpr(child, name)
	}
	if def := x.Def; def != nil && !def.Recursive && !f.visitedDefs[def] {
		f.visitedDefs[def] = true
		f.visitExpr(def.Body, chooseName(def, name))
	}
}

// chooseName returns the name of def, or enclosingName if def is nil or anonymous.
func chooseName(def *ir.Def, enclosingName string) string {
	if def == nil || def.Name == ir.LambdaName {
		return enclosingName
	}
	return cmp.Or(def.Name, enclosingName)
}

// isGeneratedGuard reports whether x is the test of pc with which the PlusCal translator starts the named action.
func isGeneratedGuard(x *ir.Expr, name string) bool {
	if x.Span.File == nil {
		return false
	}
	before := x.Span.File.Text[:x.Span.Start]
	if strings.LastIndex(before, "BEGIN TRANSLATION") <= strings.LastIndex(before, "END TRANSLATION") {
		return false
	}
	label, text := name[strings.LastIndexByte(name, '!')+1:], x.Span.Text()
	return label == "Terminating" || x.Op == ir.Equal && strings.HasPrefix(text, "pc") && strings.HasSuffix(text, `= "`+label+`"`)
}

// visitAction collects the guards of x, which occurs in the definition called name.
func (f *mutationFinder) visitAction(x ir.Cursor, name string) {
	if x.BoundLevel() < ir.ActionLevel {
		return
	}
	f.visited.Visit(x.DropConstants(), func(x ir.Cursor) { f.visitOperands(x, name) })
}

func (f *mutationFinder) visitOperands(x ir.Cursor, name string) {
	if inner, ok := x.StepNonRecursive(); ok {
		f.visitAction(inner, chooseName(x.Callee(), name))
		return
	}
	for i := range x.Args {
		switch x.Op {
		case ir.And:
			f.visitConjunct(x.Arg(i), name)
		case ir.Or, ir.If, ir.Case, ir.Implies, ir.Exists, ir.Forall, ir.Call:
			f.visitAction(x.Arg(i), name)
		}
	}
}

func (f *mutationFinder) visitConjunct(x ir.Cursor, name string) {
	switch {
	case x.BoundLevel() == ir.ActionLevel:
		f.visitAction(x, name)
	case x.Op == ir.And:
		f.visitOperands(x, name)
	case x.Op != ir.Assert && x.Op != ir.Print && !isGeneratedGuard(x.Expr, name):
		f.add(Guard, name, x.Expr, "TRUE")
	}
}
