// Package coverpoint decomposes a model into the parts that a search may never exercise: the named actions of Next, the
// branches within them, and the antecedents of the properties. Each part is a Point, and a Recorder notes which points
// a search reaches.
//
// A point has one Occurrence for each path from an action or a property to it, and is reached if the witness of any
// occurrence holds. An expression that is also used in a position that the decomposition does not follow, such as a
// recursive operator, gives no point. So "no witness holds" always means that the expression was not exercised.
package coverpoint

import (
	"slices"
	"sync"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// maxVisits limits the expressions that each kind of traversal follows. Definitions that each call the next one twice
// have exponentially many paths.
const maxVisits = 1 << 18

// Kind says when a Point is reached.
type Kind string

// The kinds of point.
const (
	Action     Kind = "action"     // a step satisfies this named action, or this disjunct of it
	Change     Kind = "change"     // likewise, and the step changes a variable
	Branch     Kind = "branch"     // a step takes this arm of an IF or a CASE, or this inner disjunct
	Antecedent Kind = "antecedent" // this left side of => or ~> is true, or this set of a \A is not empty
	// helper is a definition that is called as one of several conjuncts. It is listed only if it is also an Action.
	helper Kind = "helper"
)

// Point is a part of a spec, over all its arguments.
type Point struct {
	Kind Kind
	// Name is that of the enclosing definition or, for an Antecedent, of the property.
	Name string
	Span source.Span
	// IsDisjunct marks an Action or a Change that is only one disjunct of its definition.
	IsDisjunct bool
	// IsSet marks an Antecedent that is the set of a \A.
	IsSet bool
	// Parent, if not nil, is the point that encloses the first occurrence.
	Parent      *Point
	Occurrences []*Occurrence
}

// Scope says what the witness of an Occurrence is evaluated on.
type Scope uint8

// The scopes.
const (
	InAction Scope = iota // the witness is an action that allows some of the steps of Model.Actions[Action]
	InState               // the witness is a state predicate
	InStep                // the witness is a predicate on the steps of any action
)

// Occurrence is one path to a Point.
type Occurrence struct {
	Point *Point
	Scope Scope
	// Action is an index into Model.Actions. IsWhole is true if the witness allows every step of that action.
	Action  int
	IsWhole bool
	// Def is the innermost definition on the path.
	Def *ir.Def

	finder  *finder
	body    ir.Cursor
	embed   embedding
	witness *ir.Expr
}

// embedding returns the enclosing formula, restricted to the path to a subexpression, with x as that subexpression.
type embedding func(x *ir.Expr) *ir.Expr

func embedAtRoot(x *ir.Expr) *ir.Expr { return x }

// GetWitness returns a closed formula that holds where the occurrence is reached. For a Change, it does not include the
// condition that a variable changes. It is safe for concurrent use.
func (o *Occurrence) GetWitness() *ir.Expr {
	o.finder.mu.Lock()
	defer o.finder.mu.Unlock()
	if o.witness == nil {
		o.witness = o.embed(o.body.Close())
	}
	return o.witness
}

// List returns the points of model that have one of the kinds: those of Next in its order, each after the points that
// enclose it, and then the antecedents.
func List(model *ir.Model, kinds ...Kind) []*Point {
	f := &finder{
		model: model, root: ir.NewCursor(nil), includesBranches: slices.Contains(kinds, Branch),
		pointsByKey: map[pointKey]*Point{}, containsOp: map[opQuery]bool{},
	}
	points := f.collectPoints(func() {
		for index, action := range model.Actions {
			f.visitModelAction(index, action)
		}
	})
	if slices.Contains(kinds, Antecedent) {
		points = append(points, f.listAntecedents(model)...)
	}
	return slices.DeleteFunc(points, func(p *Point) bool {
		return !slices.Contains(kinds, p.Kind) || p.Kind == Change && p.Parent.Kind != Action
	})
}

// location identifies an expression in the source, whichever instance it belongs to.
type location struct {
	span source.Span
	op   ir.Op
}

type pointKey struct {
	location
	name     string
	isChange bool
}

type opQuery struct {
	x  *ir.Expr
	op ir.Op
}

type finder struct {
	mu               sync.Mutex // guards the cursors once List has returned
	model            *ir.Model
	root             ir.Cursor
	includesBranches bool
	containsOp       map[opQuery]bool

	// The remaining fields belong to one call of collectPoints.
	keys                     []pointKey
	pointsByKey              map[pointKey]*Point
	excluded                 map[location]bool
	excludedExprs            map[*ir.Expr]bool
	visitCount, operandCount int
}

// collectPoints returns the points that traverse adds and does not exclude.
func (f *finder) collectPoints(traverse func()) (points []*Point) {
	f.keys, f.pointsByKey, f.visitCount = nil, map[pointKey]*Point{}, 0
	f.excluded, f.excludedExprs = map[location]bool{}, map[*ir.Expr]bool{}
	traverse()
	for _, key := range f.keys {
		if !f.excluded[key.location] && key.span.File != nil && !key.span.File.Builtin {
			points = append(points, f.pointsByKey[key])
		}
	}
	return points
}

// addOccurrence adds an occurrence of the point at x, which is a copy of template if it is new.
func (f *finder) addOccurrence(x *ir.Expr, template Point, occurrence Occurrence) *Point {
	key := pointKey{location{x.Span, x.Op}, template.Name, template.Kind == Change}
	point := f.pointsByKey[key]
	switch {
	case point == nil:
		template.Span = x.Span
		point = &template
		f.keys = append(f.keys, key)
		f.pointsByKey[key] = point
	case point.Kind == helper || template.Kind == Action:
		point.Kind = template.Kind
	}
	occurrence.Point, occurrence.finder = point, f
	point.Occurrences = append(point.Occurrences, &occurrence)
	return point
}

// exclude removes the points within x, which is used in a position that is not followed. The operand of ENABLED is not
// exercised, so its points remain.
func (f *finder) exclude(x ir.Cursor) {
	ir.Walk(x.Close(), func(x *ir.Expr) bool {
		if f.excludedExprs[x] || x.Op == ir.Enabled {
			return false
		}
		f.excludedExprs[x], f.excluded[location{x.Span, x.Op}] = true, true
		return true
	})
}

// excludeOperands is exclude for everything within x except x itself.
func (f *finder) excludeOperands(x ir.Cursor) {
	if x.Op == ir.Enabled {
		return
	}
	for child := range x.Children {
		f.exclude(x.At(child))
	}
	if x.Def != nil {
		f.exclude(x.At(x.Def.Body))
	}
}

// contains reports whether x, or a definition that it uses, has the operator op.
func (f *finder) contains(x *ir.Expr, op ir.Op) bool {
	query := opQuery{x, op}
	if found, isKnown := f.containsOp[query]; isKnown {
		return found
	}
	f.containsOp[query] = true // within a recursion, the answer errs towards true
	found := x.Op == op || x.Def != nil && f.contains(x.Def.Body, op)
	for child := range x.Children {
		found = found || f.contains(child, op)
	}
	f.containsOp[query] = found
	return found
}

// assume returns the embedding that reaches its subexpression only if condition has the given truth value.
func (outer embedding) assume(condition ir.Cursor, truth bool) embedding {
	return func(x *ir.Expr) *ir.Expr {
		then, otherwise := x, ir.Constant(x.Span, value.False)
		if !truth {
			then, otherwise = otherwise, then
		}
		return outer(ir.Node(ir.If, x.Span, condition.Close(), then, otherwise))
	}
}

// enterBinder returns the body of a quantifier or a constructor, and the embedding that holds for some of its bindings.
func (outer embedding) enterBinder(binder ir.Cursor) (ir.Cursor, embedding) {
	body, bounds := binder.EnterBinder()
	return body, func(x *ir.Expr) *ir.Expr {
		return outer(ir.New(ir.Expr{Op: ir.Exists, Span: binder.Span, Bounds: bounds, Args: []*ir.Expr{x}}))
	}
}

// forEachOperand visits the operands of an And, Or, Implies, If or Case, each with the embedding under which it is
// evaluated. isArm is true for a result of If or Case, and for the right side of Implies.
func (outer embedding) forEachOperand(x ir.Cursor, visit func(operand ir.Cursor, embed embedding, isArm bool)) {
	for i := 0; i < len(x.Args); i++ {
		operand, isLast := x.Arg(i), i == len(x.Args)-1
		switch x.Op {
		case ir.If, ir.Case:
			visit(operand, outer, isLast)
			if !isLast {
				i++
				visit(x.Arg(i), outer.assume(operand, true), true)
			}
			outer = outer.assume(operand, false)
		default:
			visit(operand, outer, isLast && x.Op == ir.Implies)
			outer = outer.assume(operand, x.Op != ir.Or)
		}
	}
}

func (f *finder) newTrue(span source.Span) ir.Cursor { return f.root.At(ir.Constant(span, value.True)) }
