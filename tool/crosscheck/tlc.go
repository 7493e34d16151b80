package crosscheck

import (
	"context"
	"errors"
	"time"

	"bmc/bmc"
	"bmc/engine"
	"bmc/engine/replay"
	"bmc/tlc"
)

// tlcResult is a TLC log, with its levels converted to steps.
type tlcResult struct {
	*tlc.Log
	checker string
	// A pass covers checkedDepth steps (one fewer for deadlock), and counts the states within countedDepth steps.
	checkedDepth, countedDepth int
	elapsed                    time.Duration
}

func newSavedResult(log *tlc.Log) tlcResult {
	c := tlcResult{Log: log, checker: "TLC log", checkedDepth: engine.Unbounded, countedDepth: engine.Unbounded}
	if !log.Complete {
		c.checkedDepth, c.countedDepth = log.Level-1, log.Level-1
	}
	return c
}

// ComputeBound returns the bound at which a check covers everything that log reports.
func ComputeBound(log *tlc.Log) bmc.Bound {
	switch {
	case log.Verdict == bmc.OK && log.Complete:
		return bmc.Steps(max(log.Diameter, log.Level))
	case log.Verdict == bmc.OK:
		return bmc.Steps(log.Level - 1)
	case log.Temporal || log.Verdict == bmc.Error || log.Verdict == bmc.Assertion:
		return bmc.Steps(len(log.Trace))
	}
	return bmc.Steps(max(0, len(log.Trace)-1))
}

// addRun runs TLC with one worker, since only then are its levels exact.
func (r *Report) addRun(ctx context.Context, opts Options, results []bmc.Result) error {
	check, started := opts.Check, time.Now()
	check.Workers = 1
	limited, cancel := check.WithTimeout(ctx)
	defer cancel()
	log, err := tlc.Run(limited, opts.Jar, check)
	switch {
	case err != nil && limited.Err() != nil:
		r.Rows = append(r.Rows, Row{"TLC", bmc.Unknown, "", -1, -1, -1, -1, time.Since(started), err.Error()})
		return nil
	case err != nil:
		return err
	}
	k, _ := check.Bound.Steps()
	return r.addLog(ctx, tlcResult{log, "TLC", k, k - 1, time.Since(started)}, results)
}

func (r *Report) addLog(ctx context.Context, c tlcResult, results []bmc.Result) (err error) {
	row := Row{c.checker, c.Verdict, c.Property, len(c.Trace) - 1, -1, -1, -1, c.elapsed, ""}
	if c.Verdict == bmc.OK {
		r.comparePass(c, &row, results)
	} else {
		row.Note, err = r.compareFailure(ctx, c, results)
	}
	r.Rows = append(r.Rows, row)
	return err
}

func (r *Report) comparePass(c tlcResult, row *Row, results []bmc.Result) {
	k, _ := r.Bound.Steps()
	row.Depth, row.States, row.CountedTo = min(c.checkedDepth, k), c.Distinct, c.countedDepth
	switch {
	case r.Model.Symmetry != nil || r.Model.View != nil:
		row.States, row.CountedTo, row.Note = -1, -1, "its count is reduced by SYMMETRY or VIEW"
	case c.countedDepth == engine.Unbounded:
		row.CountedTo, row.Note = -1, "holds at every depth"
	}
	for i := range results {
		engineResult := &results[i]
		if engineResult.Failure != nil && c.covers(engineResult.Failure) {
			r.addDisagreement(engineResult.Trace, "%s finds %s, which %s misses", engineResult.Engine, describeResult(engineResult), c.checker)
			return
		}
		if row.States < 0 || len(engineResult.Levels) == 0 {
			continue
		}
		if r.compareCount(c, engineResult) {
			return
		}
		if row.Note == "" && engineResult.States(c.countedDepth) == c.Distinct {
			row.Note = engineResult.Engine + " counts the same to that step"
		}
	}
}

func (c tlcResult) covers(failure *engine.Failure) bool {
	if failure.Cause == engine.Deadlock || failure.Cause.IsTemporalViolation() {
		return failure.Depth() < c.checkedDepth
	}
	return failure.Depth() <= c.checkedDepth
}

func (r *Report) compareCount(c tlcResult, engineResult *bmc.Result) (differ bool) {
	states, exact := engineResult.States(c.countedDepth), engineResult.Proved || len(engineResult.Levels) > c.countedDepth
	switch {
	case states > c.Distinct || exact && states != c.Distinct:
		r.addDisagreement(nil, "%s counts %d distinct states where %s counts %d", c.checker, c.Distinct, engineResult.Engine, states)
	case engineResult.Proved && c.countedDepth == engine.Unbounded && c.Workers == 1 && c.Diameter > 0 && c.Diameter != engineResult.Diameter():
		r.addDisagreement(nil, "%s needs %d levels to reach every state, and %s needs %d", c.checker, c.Diameter, engineResult.Engine, engineResult.Diameter())
	default:
		return false
	}
	return true
}

func (r *Report) compareFailure(ctx context.Context, c tlcResult, results []bmc.Result) (note string, err error) {
	tlcFailure := describeFailure(c.Verdict, c.Property, len(c.Trace)-1)
	var witness []replay.Step
	switch {
	case len(c.Trace) == 0:
		note = c.Message
	case r.Model.Alias != nil:
		note = "its trace shows an ALIAS, and is not replayed"
	default:
		witness, err = replayLog(ctx, r.Model, c.Log)
		if mismatch, ok := errors.AsType[*replay.Mismatch](err); ok {
			r.addDisagreement(witness, "the trace from %s does not fit the spec: %v (line %d)", c.checker, mismatch, c.Trace[min(mismatch.Step, len(c.Trace)-1)].Line)
			return "its trace does not replay", nil
		}
		if err != nil {
			return "", err
		}
		note = "its trace replays"
	}
	depth, _ := ComputeBound(c.Log).Steps()
	for i := range results {
		engineResult := &results[i]
		shorter := engineResult.Failure != nil && engineResult.Failure.Depth() < depth
		switch same := engineResult.Verdict == c.Verdict && engineResult.Property == c.Property; {
		case isSafeAtDepth(engineResult, depth):
			r.addDisagreement(witness, "%s reports %s, which %s misses", c.checker, tlcFailure, engineResult.Engine)
		case shorter && same && c.findsShortest(r):
			r.addDisagreement(engineResult.Trace, "%s reports %s, but %s finds %s", c.checker, tlcFailure, engineResult.Engine, describeResult(engineResult))
		case shorter:
			note += "; not a shortest failure"
		default:
			continue
		}
		break
	}
	return note, nil
}

func (c tlcResult) findsShortest(r *Report) bool {
	return c.Workers == 1 && c.Level == 0 && !c.Temporal && r.Model.Symmetry == nil && r.Model.View == nil
}
