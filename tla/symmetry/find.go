package symmetry

import (
	"slices"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// maxCandidates is the maximum number of atoms that are tested for symmetry. The number of tests is quadratic in it.
const maxCandidates = 128

// symmetricEffects are the effects that do not distinguish the states of an orbit.
const symmetricEffects = ir.WritesOutput | ir.ReadsSearchLevel

// Find computes the symmetry group of the model's safety formulas. It is nil if it is trivial.
func Find(model *ir.Model) *Group {
	if findAsymmetricEffect(model) != nil {
		return nil
	}
	f := newClassFinder(model)
	var classes [][]value.Value
	for _, atom := range f.candidates {
		// The transpositions with one member of a class generate all permutations of the class.
		classIndex := slices.IndexFunc(classes, func(class []value.Value) bool {
			return f.areInterchangeable(class[0], atom) && !f.newTransposition(class[0], atom).changesTerm(f.modelTerm)
		})
		if classIndex < 0 {
			classes = append(classes, []value.Value{atom})
		} else {
			classes[classIndex] = append(classes[classIndex], atom)
		}
	}
	return newGroup(f.store, classes)
}

func findAsymmetricEffect(model *ir.Model) *ir.Expr {
	return ir.FindEffect(ir.JoinFormulas([]ir.Formula{model.Init, {Expr: model.JoinActionsAndChecks()}}), ^symmetricEffects)
}

// FindAsymmetry returns the position of an expression for which Find does not interchange the atoms a and b. It reports
// false if there is none, as for an atom that the model does not use.
func FindAsymmetry(model *ir.Model, a, b value.Value) (source.Span, bool) {
	if x := findAsymmetricEffect(model); x != nil {
		return x.Span, true
	}
	f := newClassFinder(model)
	s, t := f.newTransposition(a, b), f.modelTerm
	if !s.changesTerm(t) {
		return source.Span{}, false
	}
	var span source.Span
	for {
		// The operands of a library definition are written at its call.
		if t.span.File != nil && !t.span.File.Builtin {
			span = t.span
		}
		index := slices.IndexFunc(t.operands, func(operand *term) bool {
			isImage := func(other *term) bool { return other.fingerprint == s.computeFingerprint(operand) }
			return s.changesTerm(operand) && (!t.isCommutative || !slices.ContainsFunc(t.operands, isImage))
		})
		if index < 0 {
			return span, true
		}
		t = t.operands[index]
	}
}

// term is a formula reduced to the structure that the symmetry test compares. Its fingerprint is an interned value, so
// two terms are structurally equal exactly if their fingerprints are equal.
type term struct {
	operator      []value.Value // identifies the node apart from its operands; contains no permutable atom
	literal       value.Value
	operands      []*term
	isCommutative bool
	span          source.Span

	fingerprint value.Value
	atomMask    uint64 // bit i%64 is set if candidate i occurs in the term
}

type classFinder struct {
	root            ir.Cursor
	store           *value.Store
	terms           map[*ir.Expr]*term
	visitedDefs     map[*ir.Def]bool // the recursive definitions that were translated
	recursiveBodies []*term          // the bodies of visitedDefs
	ids             map[any]value.Value
	setElements     []value.Value // the atoms that occur as elements of sets
	candidates      []value.Value
	modelTerm       *term
}

func newClassFinder(model *ir.Model) *classFinder {
	f := &classFinder{store: model.Store, root: ir.NewCursor(nil), terms: map[*ir.Expr]*term{}, visitedDefs: map[*ir.Def]bool{}, ids: map[any]value.Value{}}
	f.modelTerm = f.translateModel(model)
	atoms := f.store.Elems(f.store.Set(f.setElements))
	f.candidates = atoms[:min(len(atoms), maxCandidates)]
	f.computeFingerprints(f.modelTerm)
	return f
}

func (f *classFinder) translateModel(m *ir.Model) *term {
	actions := &term{isCommutative: true}
	for _, action := range m.Actions {
		actions.operands = append(actions.operands, f.getTerm(action.Expr))
	}
	root := &term{operands: []*term{actions, f.getTerm(m.Init.Expr)}}
	for _, formula := range slices.Concat(m.Constraints, m.ActionConstraints) {
		root.operands = append(root.operands, f.getTerm(formula.Expr))
	}
	for _, check := range m.Checks {
		root.operands = append(root.operands, f.getTerm(check.Expr))
	}
	root.operands = append(root.operands, f.recursiveBodies...)
	for _, action := range m.Actions {
		// Splitting Next into actions has removed the sets over which these arguments were quantified.
		f.addCandidates(action.Args...)
		for _, arg := range action.Expr.Args {
			f.addCandidates(f.getTerm(arg).literal)
		}
	}
	return root
}

// getID returns a unique integer for a local, a definition or an operator name.
func getID[T *ir.Local | *ir.Def | string](f *classFinder, key T) value.Value {
	if f.ids[key] == value.None {
		f.ids[key] = value.Int(int64(len(f.ids)))
	}
	return f.ids[key]
}

func (f *classFinder) getTerm(x *ir.Expr) *term {
	if f.terms[x] == nil {
		f.terms[x] = f.newTerm(x)
	}
	return f.terms[x]
}

func (f *classFinder) newTerm(x *ir.Expr) *term {
	// A call with arguments stays a node of its own, so that the term of its body is shared between all calls.
	if inner, ok := f.root.At(x).StepNonRecursive(); ok && (x.Op == ir.Let || len(x.Args) == 0) {
		return f.getTerm(inner.Expr)
	}
	t := &term{operator: []value.Value{value.Int(int64(x.Op)), getID(f, x.Name), getID(f, x.Local)}, literal: x.Value, span: x.Span}
	for child := range x.Children {
		t.operands = append(t.operands, f.getTerm(child))
	}
	for _, bound := range x.Bounds {
		t.operator = append(t.operator, value.Bool(bound.Set != nil), getID(f, bound.Local))
		for _, part := range bound.Parts {
			t.operator = append(t.operator, getID(f, part))
		}
	}
	switch x.Op {
	case ir.VarRef:
		t.operator = append(t.operator, value.Int(int64(x.Var.Index)))
	case ir.Call, ir.Operator:
		f.addDefinition(t, x.Def)
	case ir.Record, ir.RecordSet:
		t.literal = f.store.Tuple(f.store.Elems(x.Value)) // the order of the field names must match that of the operands
	case ir.Literal:
		if x.Value.Kind() == value.KindSet {
			f.addCandidates(f.store.Elems(x.Value)...)
		}
	case ir.SetOf:
		for _, part := range t.operands {
			f.addCandidates(part.literal)
		}
		t.isCommutative = true
	case ir.Union:
		t.isCommutative = true
	}
	return t
}

// addDefinition inlines def into t. A recursive definition is referenced by its id, and its body must be symmetric on
// its own.
func (f *classFinder) addDefinition(t *term, def *ir.Def) {
	for _, param := range def.Params {
		t.operator = append(t.operator, getID(f, param))
	}
	if !def.Recursive {
		t.operands = append(t.operands, f.getTerm(def.Body))
		return
	}
	t.operator = append(t.operator, getID(f, def))
	if !f.visitedDefs[def] {
		f.visitedDefs[def] = true
		body := f.getTerm(def.Body)
		f.recursiveBodies = append(f.recursiveBodies, body)
	}
}

func (f *classFinder) addCandidates(values ...value.Value) {
	for _, v := range values {
		if v.Kind() == value.KindModel || v.Kind() == value.KindString {
			f.setElements = append(f.setElements, v)
		}
	}
}

// areInterchangeable reports whether a and b are comparable with the same values.
func (f *classFinder) areInterchangeable(a, b value.Value) bool {
	return a.Kind() == b.Kind() && !f.store.AreIncomparable(a, b) && f.store.AreIncomparable(a, value.True) == f.store.AreIncomparable(b, value.True)
}

// computeFingerprints sets the fingerprint and the atomMask of t and of its operands.
func (f *classFinder) computeFingerprints(t *term) {
	if t.fingerprint != value.None {
		return
	}
	for _, part := range t.operands {
		f.computeFingerprints(part)
		t.atomMask |= part.atomMask
	}
	t.atomMask |= f.computeAtomMask(t.literal)
	t.fingerprint = t.computeFingerprint(f.store, t.literal, func(part *term) value.Value { return part.fingerprint })
}

func (f *classFinder) computeAtomMask(v value.Value) (names uint64) {
	switch {
	case v.IsNonCanonical():
		return ^uint64(0)
	case v.Kind() >= value.KindSet:
		domain, items := f.store.Unpack(v)
		for _, item := range items {
			names |= f.computeAtomMask(item)
		}
		return names | f.computeAtomMask(domain)
	case slices.Contains(f.candidates, v):
		return 1 << (slices.Index(f.candidates, v) % 64)
	}
	return 0
}

func (t *term) computeFingerprint(store *value.Store, literal value.Value, getFingerprint func(*term) value.Value) value.Value {
	items := make([]value.Value, len(t.operands), len(t.operands)+len(t.operator)+1)
	for i, part := range t.operands {
		items[i] = getFingerprint(part)
	}
	if t.isCommutative {
		slices.Sort(items)
	}
	items = append(items, t.operator...)
	if literal != value.None {
		items = append(items, literal)
	}
	return store.Tuple(items)
}

// transposition is the permutation that exchanges the atoms a and b.
type transposition struct {
	store        *value.Store
	a, b         value.Value
	atomMask     uint64
	fingerprints map[*term]value.Value
}

func (f *classFinder) newTransposition(a, b value.Value) transposition {
	return transposition{f.store, a, b, f.computeAtomMask(a) | f.computeAtomMask(b), map[*term]value.Value{}}
}

func (s transposition) changesTerm(t *term) bool { return s.computeFingerprint(t) != t.fingerprint }

func (s transposition) computeFingerprint(t *term) value.Value {
	if t.atomMask&s.atomMask == 0 {
		return t.fingerprint
	}
	if s.fingerprints[t] == value.None {
		s.fingerprints[t] = t.computeFingerprint(s.store, Transpose(s.store, s.a, s.b, t.literal), s.computeFingerprint)
	}
	return s.fingerprints[t]
}
