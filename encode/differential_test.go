package encode

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"

	"bmc/circuit"
	"bmc/encode/spectest"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

var (
	cases     = flag.Int("cases", 2500, "the number of generated actions to compare")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first generated spec")
)

const (
	actionsPerSpec = 10
	maxFailures    = 8
	// maxEnumeratedInputs is the number of input bits whose assignments are enumerated exhaustively.
	maxEnumeratedInputs = 5
)

// TestGeneratedActions compares, for generated actions in many states, the circuit's successors and faults with the
// evaluator's. The seed determines whether choices are expanded or encoded as input variables.
func TestGeneratedActions(t *testing.T) {
	var counts comparisonCounts
	for seed, failures := *firstSeed, 0; counts.actions < *cases && failures < maxFailures; seed++ {
		generator := spectest.New(seed)
		generator.InjectTypeErrors = seed%3 == 0
		spec, useInputVariables := generator.GenerateStepSpec(actionsPerSpec), seed%4 == 0
		if err := compareSteps(t, spec, useInputVariables, &counts); err != nil {
			failures++
			t.Errorf("seed %d: %s", seed, shrinkDisagreement(t, spec, useInputVariables, err))
		}
	}
	t.Logf("%d actions; %d comparisons agree (%d of them on a fault), %d overflow", counts.actions, counts.agreed, counts.faults, counts.overflows)
	if counts.overflows*50 > counts.agreed {
		t.Errorf("%d comparisons overflow, against %d that agree", counts.overflows, counts.agreed)
	}
}

type comparisonCounts struct{ actions, agreed, faults, overflows int }

type disagreement struct{ error }

// shrinkDisagreement describes the smallest action on which the circuit and the evaluator still disagree.
func shrinkDisagreement(t *testing.T, spec *spectest.Spec, useInputVariables bool, err error) string {
	fails := func() bool {
		smaller, ok := errors.AsType[disagreement](compareSteps(t, spec, useInputVariables, &comparisonCounts{}))
		if ok {
			err = smaller
		}
		return ok
	}
	for _, action := range spec.Actions {
		spec.Actions = []*spectest.Term{action}
		if fails() {
			action.Shrink(fails)
			return fmt.Sprintf("%s\n%s", action, err)
		}
	}
	return err.Error()
}

func compareSteps(t *testing.T, spec *spectest.Spec, useInputVariables bool, counts *comparisonCounts) error {
	model, err := spec.Load(t.Context())
	if err != nil {
		return err
	}
	encoder, err := New(t.Context(), model, 1, Options{Enumerate: true, Budget: 2_000_000})
	if err != nil {
		return err
	}
	encoder.options.Enumerate, encoder.eagerWideningCount = !useInputVariables, maxEagerWidenings
	for i := range model.Actions {
		encoder.useInputVariables[i] = true
	}
	encoding, err := encoder.Encode()
	if err != nil {
		return nil // exceeding the budget is not a disagreement
	}
	counts.actions += len(spec.Actions)
	evaluator := eval.New(t.Context(), model, eval.Environment{})
	for state := range encoding.InitialStates() {
		now := encoding.Decode(state)
		for i, actual := range runCircuitSteps(encoding, state) {
			expected := runEvaluatorStep(evaluator, model.Actions[i], now)
			switch {
			case actual.overflows || expected.overflows:
				counts.overflows++
			case actual.agrees(expected):
				counts.agreed++
				counts.faults += int(circuit.Const(expected.fails))
			default:
				return disagreement{fmt.Errorf("in %s\nthe circuit gives %s\nthe evaluator %s",
					model.Store.Format(model.Store.Tuple(now)), actual.format(model), expected.format(model))}
			}
		}
	}
	return nil
}

// stepResult is the result of one action in one state.
type stepResult struct {
	successors                map[value.Value]bool
	fails, asserts, overflows bool
	// inputs is set if choices are input variables, which loses their order. partial is set if some were not
	// enumerated.
	inputs, partial bool
	err             error
}

func (actual *stepResult) agrees(expected *stepResult) bool {
	if actual.fails || expected.fails {
		return actual.fails == expected.fails && (actual.inputs || actual.asserts == expected.asserts) || actual.partial && expected.fails
	}
	for successor := range actual.successors {
		if !expected.successors[successor] {
			return false
		}
	}
	return actual.partial || len(actual.successors) == len(expected.successors)
}

func (actual *stepResult) format(model *ir.Model) string {
	successors := model.Store.Set(slices.Collect(maps.Keys(actual.successors)))
	return fmt.Sprintf("fails=%t asserts=%t (%v) %s", actual.fails, actual.asserts, actual.err, model.Store.Format(successors))
}

// outIndex is the index of `out` among the generated variables.
const outIndex = 7

func runEvaluatorStep(evaluator *eval.Evaluator, action ir.Action, now eval.State) *stepResult {
	expected := &stepResult{successors: map[value.Value]bool{}}
	expected.err = evaluator.AtDepth(0).Successors(action.Expr, now, nil, func(next eval.State) bool {
		expected.successors[next[outIndex]] = true
		return true
	})
	failure, fails := errors.AsType[*eval.Error](expected.err)
	expected.fails, expected.asserts, expected.overflows = fails, fails && failure.Assertion, expected.err != nil && !fails
	return expected
}

func runCircuitSteps(encoding *Encoding, state circuit.State) []*stepResult {
	sys, inputBits := encoding.System, 0
	all := make([]*stepResult, len(encoding.model.Actions))
	for i := range all {
		all[i] = &stepResult{successors: map[value.Value]bool{}}
	}
	for _, update := range sys.Updates {
		actual := all[update.Action]
		actual.inputs, actual.partial = len(update.Inputs) > 0, len(update.Inputs) > maxEnumeratedInputs
		inputBits = max(inputBits, min(len(update.Inputs), maxEnumeratedInputs))
	}
	for pattern := range 1 << inputBits {
		inputs := circuit.Assignment{}
		for _, update := range sys.Updates {
			for i, input := range update.Inputs {
				inputs.SetBool(input.Node(), pattern>>(i%maxEnumeratedInputs)&1 == 1)
			}
		}
		valuation := sys.Circuit.Evaluate(sys.AssignState(state), inputs)
		for _, update := range sys.Updates {
			actual := all[update.Action]
			actual.overflows = actual.overflows || valuation.Lit(update.Faults[circuit.Overflow])
			actual.asserts = actual.asserts || valuation.Lit(update.Faults[circuit.Assertion])
			actual.fails = actual.fails || valuation.Lit(update.Faults[circuit.Error])
			if valuation.Lit(update.Guard) {
				next := circuit.State{Bits: slices.Clone(state.Bits)}
				for _, write := range update.Writes {
					next.Bits[write.Bit] = valuation.Lit(write.Value)
				}
				actual.successors[encoding.Decode(next)[outIndex]] = true
			}
		}
	}
	return all
}
