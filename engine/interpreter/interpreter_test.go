package interpreter

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"bmc/engine"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/symmetry"
	"bmc/tla/tlatest"
	"bmc/tla/value"
)

func loadModel(t testing.TB, body, config string) *ir.Model {
	t.Helper()
	return tlatest.Load(t, "EXTENDS Integers, FiniteSets, TLC, FiniteSetsExt, SequencesExt\n"+body, "INIT Init NEXT Next "+config).Model
}

// The values of runSearch's parameter usesSymmetry.
const unreducedSearch, reducedSearch = false, true

func runSearch(t *testing.T, model *ir.Model, bound int, usesSymmetry bool) engine.Outcome[engine.Failure] {
	t.Helper()
	task := engine.Task{Bound: bound, Workers: 2, Depths: &engine.DepthTracker{}}
	if usesSymmetry {
		task.Reduction = engine.NewReduction(symmetry.Find(model))
	}
	outcome, err := Run(t.Context(), model, task)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func formatVerdict(outcome engine.Outcome[engine.Failure]) string {
	switch f := outcome.Failure; {
	case f != nil:
		causes := []string{"assertion", "step error", "constraint error", "check error", "violation", "deadlock"}
		return fmt.Sprintf("%s %d in %d states", causes[f.Cause], f.Check, len(f.States))
	case outcome.Proved:
		return "proved"
	}
	return "ok"
}

const counterSpec = `VARIABLE x
Init == x = 0
Below(n) == x < n
Below2 == Below(2)
Below3 == Below(3)
Under3 == Below(3)
Broken == x < 2 \/ <<>>[1]
Short == x' - x < 2
ShortSteps == [][Short]_x
Positive == x > 0
Shallow == TLCGet("level") <= 2
Faulty == x' < 2 \/ <<>>[1]
Next == `

func TestVerdicts(t *testing.T) {
	const up, stride, stop = `x' = x + 1`, `x' \in {x + 1, x + 3}`, `x < 2 /\ x' = x + 1`
	for _, c := range []struct {
		name, next, config string
		bound              int
		expected           string
		levels             []int64
	}{
		{"bounded", stride, "", 2, "ok", []int64{1, 2, 3}},
		{"complete", `x' = (x + 1) % 3`, "", 9, "proved", []int64{1, 1, 1}},
		{"violation beyond the bound", up, "INVARIANT Below3", 2, "ok", nil},
		{"config order", up, "INVARIANTS Under3 Below3", 3, "violation 0 in 4 states", nil},
		{"depth before order", up, "INVARIANTS Below3 Below2", 9, "violation 1 in 3 states", nil},
		{"deadlock at the bound", stop, "", 2, "deadlock 0 in 3 states", nil},
		{"invariant before deadlock", stop, "INVARIANT Below2", 2, "violation 0 in 3 states", nil},
		{"deadlock off", stop, "CHECK_DEADLOCK FALSE", 9, "proved", nil},
		{"a constraint causes no deadlock", up, "CONSTRAINT Below2", 9, "proved", []int64{1, 1}},
		{"checked outside a constraint", up, "CONSTRAINT Below2 INVARIANT Below2", 9, "violation 0 in 3 states", nil},
		{"action constraint", stride, "ACTION_CONSTRAINT Short", 2, "ok", []int64{1, 1, 1}},
		{"checked outside an action constraint", stride, "ACTION_CONSTRAINT Short INVARIANT Below3", 9, "violation 0 in 2 states", nil},
		{"action constraint after state constraint", up, "CONSTRAINT Below2 ACTION_CONSTRAINT Faulty", 9, "proved", nil},
		{"error in an action constraint", up, "ACTION_CONSTRAINT Faulty", 9, "constraint error 0 in 3 states", nil},
		{"error in a constraint", up, "CONSTRAINT Broken", 9, "constraint error 0 in 3 states", nil},
		{"error in an invariant", up, "INVARIANT Broken", 9, "check error 0 in 3 states", nil},
		{"action property", stride, "PROPERTY ShortSteps", 9, "violation 0 in 2 states", nil},
		{"initial predicate", up, "PROPERTY Positive", 9, "violation 0 in 1 states", nil},
		{"initial predicate only at depth 0", up, "PROPERTY Below2", 4, "ok", nil},
		{"step error beyond the bound", `Broken /\ x' = x + 1`, "", 0, "ok", nil},
		{"error past the bound", `x' = 2 \div x`, "", 1, "step error 0 in 1 states", nil},
		{"assertion before error", `x' = 2 \div x \/ Assert(x > 0, "no")`, "", 1, "assertion 0 in 1 states", nil},
		{"search level", up, "CONSTRAINT Shallow", 9, "proved", []int64{1, 1}},
		{"wide integers", `x' \in {2^50, -(2^50), -1}`, "", 9, "proved", []int64{1, 3}},
	} {
		outcome := runSearch(t, loadModel(t, counterSpec+c.next, c.config), c.bound, unreducedSearch)
		if actual := formatVerdict(outcome); actual != c.expected || c.levels != nil && !slices.Equal(outcome.Levels, c.levels) {
			t.Errorf("%s: %s %v, expected %s %v", c.name, actual, outcome.Levels, c.expected, c.levels)
		}
	}
}

func TestTraceActionOrder(t *testing.T) {
	next := `\E n \in {1, 2} : (n = 2 /\ x = 0 /\ x' = -(2^50)) \/ (x = 0 /\ x' = -n) \/ (x < 0 /\ x' = 2^50)`
	states := runSearch(t, loadModel(t, counterSpec+next, "INVARIANT Below2"), 9, unreducedSearch).Failure.States
	if actual := slices.Concat(states...); !slices.Equal(actual, eval.State{value.Int(0), value.Int(-1), value.Int(1 << 50)}) {
		t.Errorf("actual %v", actual)
	}
}

func TestNoInitialState(t *testing.T) {
	model := loadModel(t, "VARIABLE x\nInit == x \\in {}\nNext == x' = x", "")
	if _, err := Run(t.Context(), model, engine.Task{Depths: &engine.DepthTracker{}}); !errors.Is(err, engine.ErrNoInitialState) {
		t.Errorf("actual %v", err)
	}
}

const tokensSpec = `CONSTANTS a, b, c
P == {a, b, c}
VARIABLES count, last
Init == count = [p \in P |-> 0] /\ last \in P
Take(p) == p # last /\ count[p] < 3 /\ count' = [count EXCEPT ![p] = @ + 1] /\ last' = p
Next == \E p \in P : Take(p)
Sym == Permutations(P)
Inv == `

const tokensConfig = "CONSTANTS a = a b = b c = c INVARIANT Inv SYMMETRY Sym CHECK_DEADLOCK FALSE"

func TestSymmetryClasses(t *testing.T) {
	for _, c := range []struct {
		invariant, classes string
		reduced            bool
	}{
		{`\A p \in P : count[p] < 9`, "{a, b, c}", true},
		{`\E p \in P : count[p] < 2`, "{a, b, c}", true},
		{`count[c] < 3`, "{a, b}", true},
		{`count[b] < 1 \/ count[c] < 2`, "", false},
		{`count[CHOOSE p \in P : p = last] < 3`, "{a, b, c}", true},
		{`FoldSet(LAMBDA p, sum : sum + count[p], 0, P) < 7`, "{a, b, c}", true},
		{`FoldSet(LAMBDA p, sum : 4 * sum + count[p], 0, P) # 19`, "{a, b, c}", false},
		{`count[CHOOSE p \in P : TRUE] < 2`, "{a, b, c}", false},
		{`count[last] = 0 \/ ToString(last) # "c"`, "{a, b, c}", false},
		{`\E p \in P : IF count[p] = 2 THEN <<>>[1] ELSE TRUE`, "{a, b, c}", false},
		{`\E p \in P : IF count[p] = 2 THEN <<>>[1] ELSE count[p] = 0`, "{a, b, c}", false},
	} {
		model := loadModel(t, tokensSpec+c.invariant, tokensConfig)
		var classes []string
		for _, class := range symmetry.Find(model).Classes() {
			classes = append(classes, model.Store.Format(model.Store.SortedSet(class)))
		}
		unreduced, reduced := runSearch(t, model, 12, unreducedSearch), runSearch(t, model, 12, reducedSearch)
		if strings.Join(classes, " ") != c.classes || formatVerdict(reduced) != formatVerdict(unreduced) || (reduced.Levels == nil) != c.reduced {
			t.Errorf("%s: classes %v, %s, levels %v; expected %s", c.invariant, classes, formatVerdict(reduced), reduced.Levels, formatVerdict(unreduced))
		}
		if reduced.Failure != nil {
			requireBehavior(t, model, reduced.Failure.States)
		}
	}
}

// choiceExpressions each select a process. Most of them break the symmetry.
var choiceExpressions = []string{
	`last`,
	`a`,
	`CHOOSE q \in P : TRUE`,
	`CHOOSE q \in P : q # last`,
	`CHOOSE q \in P : \A r \in P : count[r] <= count[q]`,
	`(CHOOSE m \in {[by |-> q, to |-> last] : q \in P} : TRUE).to`,
	`(CHOOSE m \in {[by |-> q, to |-> last] : q \in P} : TRUE).by`,
	`(CHOOSE f \in Permutations(P) : f[last] # last)[last]`,
	`SetToSeq(P)[3]`,
	`SetToSortSeq(P, LAMBDA q, r : count[q] < count[r])[1]`,
	`FoldSet(LAMBDA q, best : IF count[q] >= count[best] THEN q ELSE best, last, P)`,
	`LET RECURSIVE Drain(_) Drain(S) == LET q == CHOOSE q \in S : TRUE IN IF S = {q} THEN q ELSE Drain(S \ {q}) IN Drain(P)`,
	`IF <<0, 0, 0>>[count[last] + 1] = 0 THEN last ELSE last`,
}

func TestSymmetryPreservesVerdicts(t *testing.T) {
	const specFormat = `CONSTANTS a, b, c
P == {a, b, c}
VARIABLES count, last
Pick == %s
Init == count = [p \in P |-> 0] /\ last \in P
Take(p) == count[p] < 3 /\ count' = [count EXCEPT ![p] = @ + 1] /\ last' = p
Next == \E p \in P : %s /\ Take(p)
Inv == %s
Within == %s
Prop == [][%s]_count
Sym == Permutations(P)`
	const config = "CONSTANTS a = a b = b c = c INVARIANT Inv CONSTRAINT Within PROPERTY Prop SYMMETRY Sym"
	reductions := 0
	for _, choiceExpression := range choiceExpressions {
		for _, uses := range [][4]string{
			{`p # Pick`, `\E p \in P : count[p] < 2`, `TRUE`, `TRUE`},
			{`p = Pick`, `TRUE`, `TRUE`, `TRUE`},
			{`TRUE`, `count[Pick] < 2 \/ Pick = last`, `TRUE`, `TRUE`},
			{`TRUE`, `count[Pick] # 0 \/ count[last] < 3`, `TRUE`, `TRUE`},
			{`TRUE`, `\E p \in P : count[p] < 2`, `count[Pick] < 2`, `TRUE`},
			{`TRUE`, `TRUE`, `TRUE`, `count'[Pick] < 3`},
			{`TRUE`, `ENABLED Take(Pick)`, `TRUE`, `TRUE`},
		} {
			model := loadModel(t, fmt.Sprintf(specFormat, choiceExpression, uses[0], uses[1], uses[2], uses[3]), config)
			unreduced, reduced := runSearch(t, model, 12, unreducedSearch), runSearch(t, model, 12, reducedSearch)
			if formatVerdict(reduced) != formatVerdict(unreduced) {
				t.Errorf("%s in %q: %s, expected %s", choiceExpression, uses, formatVerdict(reduced), formatVerdict(unreduced))
			}
			if reduced.Failure != nil {
				requireBehavior(t, model, reduced.Failure.States)
			}
			if reduced.Levels == nil {
				reductions++
			}
		}
	}
	if reductions < 21 {
		t.Errorf("only %d searches used a symmetry group", reductions)
	}
}

func requireBehavior(t *testing.T, model *ir.Model, states []eval.State) {
	t.Helper()
	e := eval.New(t.Context(), model, eval.Environment{})
	if is, err := e.IsInitial(model.Init.Expr, states[0], nil); !is {
		t.Errorf("the first state is not initial: %v", err)
	}
	for i := range states[1:] {
		if !slices.ContainsFunc(model.Actions, func(action ir.Action) bool {
			is, _ := e.AtDepth(i).IsStep(action.Expr, states[i], states[i+1], nil)
			return is
		}) {
			t.Errorf("step %d is not a step", i+1)
		}
	}
}

func TestSymmetryMergesStates(t *testing.T) {
	// Ten flags have 1024 states, and one orbit for each number of set flags.
	model := loadModel(t, `P == {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"}
VARIABLE set
Init == set = {}
Next == \E p \in P : set' = set \cup {p}`, "")
	task := engine.Task{Bound: 20, Depths: &engine.DepthTracker{}, Progress: &engine.ProgressTracker{}, Reduction: engine.NewReduction(symmetry.Find(model))}
	outcome, err := Run(t.Context(), model, task)
	if states := task.Progress.Latest().States; err != nil || !outcome.Proved || states != 11 {
		t.Errorf("%s with %d states, %v", formatVerdict(outcome), states, err)
	}
}

func TestTrustedView(t *testing.T) {
	const spec = `VARIABLES x, history
Init == x = 0 /\ history = <<>>
Next == \E step \in {1, 2} : x' = (x + step) % 5 /\ history' = Append(history, step)
View == x
FailingView == IF Len(history) = 1 THEN <<>>[1] ELSE x
OnlyOnes == history # <<2>>
Below4 == x < 4
ShortHistory == Len(history) < 3
`
	for _, c := range []struct {
		config, expected string
		levels           []int64
		lastHistory      string
	}{
		{"VIEW View", "proved", []int64{1, 2, 2}, ""},
		{"VIEW View INVARIANT Below4", "violation 0 in 3 states", nil, "<<2, 2>>"},
		// The first state with x = 2 is outside the constraint, so it does not hide the second.
		{"VIEW View CONSTRAINT OnlyOnes INVARIANT Below4", "violation 0 in 4 states", nil, "<<1, 1, 2>>"},
		// As in TLC, a state whose view is not new is not checked.
		{"VIEW View INVARIANT ShortHistory", "proved", []int64{1, 2, 2}, ""},
		{"VIEW FailingView", "proved", []int64{1, 2, 3, 1}, ""},
	} {
		model := loadModel(t, "LOCAL INSTANCE Sequences\n"+spec, c.config)
		outcome, err := Run(t.Context(), model, engine.Task{Bound: 20, Depths: &engine.DepthTracker{}, Reduction: &engine.Reduction{IsTrusted: true, View: model.View}})
		if actual := formatVerdict(outcome); err != nil || actual != c.expected || c.levels != nil && !slices.Equal(outcome.Levels, c.levels) {
			t.Errorf("%s: %s %v, %v; expected %s %v", c.config, actual, outcome.Levels, err, c.expected, c.levels)
		} else if f := outcome.Failure; f != nil {
			requireBehavior(t, model, f.States)
			if actual := model.Store.Format(f.States[len(f.States)-1][1]); actual != c.lastHistory {
				t.Errorf("%s: the last history is %s, expected %s", c.config, actual, c.lastHistory)
			}
		}
	}
}
