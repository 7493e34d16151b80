package suite

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"time"

	"bmc/bmc"
	"bmc/report"
	"bmc/tool/batch"
	"bmc/tool/inductive"
)

// Outcome is a case that has been run.
type Outcome struct {
	Case   Case
	Actual Expectation
	Result bmc.Result
	// FailureReason says why the case failed, and is empty if it passed.
	FailureReason string
	Elapsed       time.Duration

	// isMismatch is true if FailureReason is about Case.Expected. unmetRequirements is the reason that remains without that.
	isMismatch        bool
	unmetRequirements string
}

// Passed reports whether the result was the expected one.
func (o *Outcome) Passed() bool { return o.FailureReason == "" }

// Shard is one of several parts of a suite, which together hold each case once. Index starts at 1.
type Shard struct{ Index, Count int }

// ParseShard reads "2/4".
func ParseShard(text string) (Shard, error) {
	var s Shard
	_, err := fmt.Sscanf(text+"\n", "%d/%d\n", &s.Index, &s.Count)
	if err != nil || s.Index < 1 || s.Index > s.Count {
		return s, fmt.Errorf("a shard is written I/N, with I from 1 to N, not %q", text)
	}
	return s, nil
}

// Select returns the shard's part of the cases whose names match only. Cases are assigned to shards round-robin,
// because adjacent cases tend to have similar costs.
func (s *Suite) Select(only *regexp.Regexp, shard Shard) ([]Case, error) {
	var selected []Case
	matched := 0
	for _, c := range s.Cases {
		if !only.MatchString(c.Name) {
			continue
		}
		if matched%shard.Count == shard.Index-1 {
			selected = append(selected, c)
		}
		matched++
	}
	if matched == 0 {
		return nil, fmt.Errorf("no case is named like %q", only)
	}
	return selected, nil
}

// Run checks the cases in parallel. base supplies the engine, the solver and the limits, which apply to each case.
func (s *Suite) Run(ctx context.Context, cases []Case, base bmc.Options, progress batch.Progress) []Outcome {
	return batch.Map(cases, base, progress, func(c Case, base bmc.Options) Outcome {
		started, opts := time.Now(), s.buildOptions(&c, base)
		ctx, cancel := opts.WithTimeout(ctx)
		defer cancel()
		o := Outcome{Case: c}
		o.run(ctx, opts)
		o.Elapsed = time.Since(started)
		return o
	})
}

func (o *Outcome) run(ctx context.Context, opts bmc.Options) {
	if o.Case.isQueryOnly() {
		o.Result, o.FailureReason = o.Case.checkRequirements(ctx, opts)
		o.Actual.Verdict = "found"
		if !o.Passed() {
			o.Actual.Verdict = "not found"
		}
		return
	}
	o.FailureReason = o.check(ctx, opts)
	if o.FailureReason != "" {
		return
	}
	mismatch := o.findMismatch(ctx, opts)
	o.isMismatch = mismatch != ""
	_, o.unmetRequirements = o.Case.checkRequirements(ctx, opts)
	o.FailureReason = cmp.Or(mismatch, o.unmetRequirements)
}

// check sets Result and Actual. It returns the reason why they are not a verdict that a case can expect, or "".
func (o *Outcome) check(ctx context.Context, opts bmc.Options) (reason string) {
	if o.Case.Candidate == "" {
		o.Result = bmc.Check(ctx, opts)
	} else {
		proof := inductive.Check(ctx, o.Case.Candidate, opts)
		summary := proof.Summarize()
		o.Result = *summary.Result
		if proof.Failure != nil {
			reason = summary.Verdict + ": " + summary.Message
		}
	}
	o.Actual = newExpectation(&o.Result)
	switch {
	case o.Result.Verdict == bmc.Sampled:
		return "the search was not exhaustive: " + report.DescribeResult(&o.Result)
	case !o.isConclusive():
		return o.Result.Err.Error()
	case o.Case.Expected.States != nil && o.Result.Verdict == bmc.OK:
		count, err := countStates(ctx, &o.Result, opts)
		if err != nil {
			return err.Error()
		}
		o.Actual.States = &count
	}
	return reason
}

func (o *Outcome) findMismatch(ctx context.Context, opts bmc.Options) (reason string) {
	expected := o.Case.Expected
	switch {
	case expected.Verdict == "":
		return "the case expects nothing yet; --record fills that in"
	case !expected.matches(o.Actual):
		return fmt.Sprintf("expected %s; got %s", expected, o.Actual)
	case expected.LastAction == "":
		return ""
	}
	switch possible, err := canEndWith(ctx, &o.Result, expected.LastAction, opts); {
	case err != nil:
		return err.Error()
	case !possible:
		return "no shortest counterexample ends with " + expected.LastAction
	}
	o.Actual.LastAction = expected.LastAction
	return ""
}

// isConclusive reports whether the result is a verdict on the spec. A case can never expect a load error.
func (o *Outcome) isConclusive() bool {
	return o.Result.Verdict == bmc.OK || o.Result.Failure != nil || o.Result.Exit == bmc.ExitAssumption
}
