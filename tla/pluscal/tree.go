// Package pluscal translates a PlusCal algorithm to TLA+, in memory or into its file.
//
// The passes parse the algorithm and expand its macros, add missing labels, rename conflicting names, lower control
// flow to assignments to pc and stack, and write the definitions with a map to the algorithm. The variables, actions
// and states are those of the reference translator, pcal.trans, except where that has a known bug. With
// Options.reproducesReferenceBugs the passes have those bugs too, which is needed to compute its checksum of an
// algorithm and to recognize its output.
package pluscal

import (
	"slices"

	"bmc/tla/source"
)

type algorithm struct {
	options Options
	name    string
	// span is that of the keyword that starts the algorithm.
	span          source.Span
	isFair        bool
	variables     []*variable
	variablesSpan source.Span // zero if there are none
	definitions   expr
	procedures    []*routine
	// processes has one routine with no name and no id if the algorithm is not a multiprocess one.
	processes []*routine
	// needsPC is set if the algorithm has a goto, a procedure or a label with a fairness modifier.
	needsPC                       bool
	hasGotoDone, usesDefaultValue bool
	labels                        map[string]bool
	// mayHaveSyntaxError is set if the define section or an expression of a macro does not parse on its own.
	mayHaveSyntaxError bool
	// renamingNotes describes each name that renameConflicts changed.
	renamingNotes []string
}

func (a *algorithm) isMultiprocess() bool { return a.processes[0].id != nil }

// variable is `name = value` or `name \in value`.
type variable struct {
	name  string
	span  source.Span // of the name
	isSet bool
	value expr
}

type fairness string

const (
	unfair fairness = "unfair"
	weak   fairness = "wf"
	strong fairness = "sf"
)

// routine is a process, a procedure or a macro.
type routine struct {
	name string
	span source.Span // of the name
	// keyword is "process", "procedure" or "macro", or "algorithm" for the body of a uniprocess algorithm.
	keyword string
	// id declares a process as `name = value` or `name \in value`.
	id                      *variable
	fairness                fairness
	params, variables       []*variable
	plusLabels, minusLabels []string
	callees                 []string
	body                    branch
}

// branch is a sequence of statements. Once it is split, stmts holds those before the first label.
type branch struct {
	stmts  []*stmt
	blocks []*block
}

// block is a label with the statements up to the next label of the same branch.
type block struct {
	label string
	// labelSpan is zero for a label that the translator added. span covers the label and the statements.
	labelSpan, span source.Span
	stmts           []*stmt
}

type stmtKind uint8

const (
	assignStmt     stmtKind = iota // assignments
	ifStmt                         // expr, and two branches
	eitherStmt                     // branches
	withStmt                       // binding, and one branch
	whileStmt                      // expr, and one branch
	awaitStmt                      // expr
	printStmt                      // expr
	assertStmt                     // expr
	skipStmt                       // no fields
	gotoStmt                       // target
	returnStmt                     // no fields
	callStmt                       // callee, args
	callReturnStmt                 // callee, args
	callGotoStmt                   // callee, args, target
	macroCallStmt                  // callee, args
)

// stmt is a statement. Its kind determines which fields are used.
type stmt struct {
	kind stmtKind
	// span covers a simple statement, or the header of a compound one. It is zero if the statement is generated.
	span source.Span
	// extent covers the whole statement or, if isFromMacro is set, the outermost call of a macro.
	extent      source.Span
	isFromMacro bool
	label       string
	labelSpan   source.Span
	expr        expr
	binding     variable
	assignments []assignment
	callee      string
	args        []expr
	target      string
	branches    []*branch
	// hasLabels is set, when the branches are split, if they contain a label at any depth.
	hasLabels bool
}

// assignment is `name selectors := value`.
type assignment struct {
	name             string
	span             source.Span // of the name
	selectors, value expr
}

// walk visits each statement of b at any depth, and each block before its statements.
func (b *branch) walk(visitStmt func(*stmt), visitBlock func(*block)) {
	walkStmts := func(stmts []*stmt) {
		for _, s := range stmts {
			visitStmt(s)
			for _, inner := range s.branches {
				inner.walk(visitStmt, visitBlock)
			}
		}
	}
	walkStmts(b.stmts)
	for _, block := range b.blocks {
		visitBlock(block)
		walkStmts(block.stmts)
	}
}

// mapExprs replaces each expression of s itself, and not of its branches, by its image under transform.
func (s *stmt) mapExprs(transform func(expr) expr) {
	s.expr, s.binding.value = transform(s.expr), transform(s.binding.value)
	for i, a := range s.assignments {
		s.assignments[i] = assignment{a.name, a.span, transform(a.selectors), transform(a.value)}
	}
	for i, arg := range s.args {
		s.args[i] = transform(arg)
	}
}

// appendMissing appends those of names that list does not yet contain.
func appendMissing(list []string, names ...string) []string {
	for _, name := range names {
		if !slices.Contains(list, name) {
			list = append(slices.Clip(list), name)
		}
	}
	return list
}
