// Package mutate tests whether a pass is vacuous: it makes one small change to the actions or the fairness of a spec at a
// time, and checks the spec again. If a mutant passes, the checked properties do not depend on what was changed.
package mutate

import (
	"cmp"
	"context"
	"slices"

	"bmc/bmc"
	"bmc/tla/ir"
	"bmc/tool/batch"
)

// Status is the outcome of checking a Mutant.
type Status string

// The statuses.
const (
	Caught    Status = "caught"   // by an invariant, a property, an Assert or a deadlock
	Broken    Status = "broken"   // the spec can no longer be evaluated
	Survived  Status = "survived" // within the bound, and at any depth if Result.Proved
	Undecided Status = "undecided"
)

// Mutant is the spec with one Mutation.
type Mutant struct {
	Mutation
	Status Status
	Result bmc.Result
}

// Report holds the result of the unmodified spec and, if that passed, the results of its mutants.
type Report struct {
	Baseline bmc.Result
	Mutants  []Mutant
}

// Run checks each mutation that isSelected accepts. The timeout applies to each check.
func Run(ctx context.Context, model *ir.Model, isSelected func(Mutation) bool, opts bmc.Options, progress batch.Progress) (Report, error) {
	checked, _ := opts.RemoveDisabledChecks(model)
	mutations := slices.DeleteFunc(ListMutations(checked), func(m Mutation) bool { return !isSelected(m) })
	if len(mutations) == 0 {
		return Report{}, bmc.NewUsageError("there is nothing to mutate")
	}
	report := Report{Baseline: bmc.CheckModel(ctx, model, opts)}
	if report.Baseline.Verdict != bmc.OK {
		return report, nil
	}
	var preferred preferredEngine
	preferred.recordResult(&report.Baseline)
	report.Mutants = batch.Map(mutations, opts, progress, func(mutation Mutation, opts bmc.Options) Mutant {
		result := preferred.check(ctx, mutation.Apply(ctx, model), opts)
		return Mutant{mutation, getStatus(&result), result}
	})
	return report, nil
}

func getStatus(r *bmc.Result) Status {
	switch {
	case r.Verdict == bmc.OK:
		return Survived
	case r.Failure == nil:
		return Undecided
	case r.Verdict == bmc.Error:
		return Broken
	}
	return Caught
}

// ExitCode returns the exit code of the first undecided mutant, or else that of the baseline. If strict is set, a
// surviving mutant is a failure.
func (r *Report) ExitCode(strict bool) bmc.ExitCode {
	if r.Baseline.Verdict == bmc.Sampled {
		return bmc.ExitUnknown
	}
	exit := r.Baseline.Exit
	for _, mutant := range r.Mutants {
		if mutant.Status == Undecided {
			return cmp.Or(mutant.Result.Exit, bmc.ExitUnknown) // a sampled search has the exit code 0
		}
		if mutant.Status == Survived && strict {
			exit = bmc.ExitMismatch
		}
	}
	return exit
}
