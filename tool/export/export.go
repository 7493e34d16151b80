// Package export writes a check as SMT-LIB, DIMACS or AIGER, for other solvers.
//
// An encoding represents an inferred domain for each variable, and a step that leaves that domain is an overflow (an
// "escape" in the output). Overflows count as failures in every export, so "unsatisfiable" always means that the spec
// passes. For "satisfiable" to mean that it fails, a search first widens the encoding until no overflow precedes the
// verdict.
package export

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"bmc/bmc"
	"bmc/circuit/export"
	"bmc/encode"
	"bmc/engine"
	"bmc/engine/registry"
	"bmc/tla/ir"
	"bmc/tla/source"
)

// Format is a language that other solvers read.
type Format string

// The formats. AIGER holds the transition system, and the others its unrolling to the bound.
const (
	SMTLIB Format = "smtlib"
	DIMACS Format = "dimacs"
	AIGER  Format = "aiger"
)

// maxUnrolledGates limits the size of an unrolling. Writing that many gates takes several gigabytes.
const maxUnrolledGates = 30_000_000

// Request says what to export.
type Request struct {
	Format Format
	// OverflowOnly exports only the overflow checks, and not the spec's own.
	OverflowOnly bool
}

// Problem is an export, with the result of the search that widened its encoding.
type Problem struct {
	bmc.Result
	Request
	// Text is nil if there is no export, for the reason in the Result.
	Text []byte
	// Checks names the exported failure conditions. They are the outputs of an AIGER file, in order.
	Checks []string
}

// IsConclusive reports whether the search reached a verdict. Any solver of the export then reaches the same verdict.
func (p *Problem) IsConclusive() bool { return p.Verdict != bmc.Unknown }

// Build exports model. opts.Timeout limits the search, and the export is written even if the search times out. Only
// AIGER supports an unbounded check.
func Build(ctx context.Context, model *ir.Model, request Request, opts bmc.Options) Problem {
	p := Problem{Request: request}
	if enabled, _ := opts.RemoveDisabledChecks(model); len(enabled.Liveness) > 0 {
		p.Result = bmc.NewErrorResult(source.Errorf(model.Liveness[0].Expr.Span, "cannot export the liveness part of %s",
			strings.Join(bmc.ListFormulaNames(model.Liveness), ", ")).WithHint("--safety-only exports everything else"), opts.Bound)
		return p
	}
	opts.KeepEncoding, opts.Engine = true, registry.FindName(engine.FindsInvariants)
	if _, bounded := opts.Bound.Steps(); bounded {
		opts.Engine = registry.FindName(engine.UsesSolver)
	}
	if request.Format != SMTLIB {
		opts.Solver = "embedded" // which keeps integer terms out of the encoding
	}
	p.Result = bmc.CheckModel(ctx, model, opts)
	hitLimit := errors.Is(p.Err, bmc.ErrTimeout) || errors.Is(p.Err, bmc.ErrMemory)
	if p.Encoding == nil || p.Verdict != bmc.OK && p.Failure == nil && !hitLimit {
		if p.Verdict == bmc.Unknown && request.Format != SMTLIB && ctx.Err() == nil && !hitLimit {
			p.Err = fmt.Errorf("%s holds only Booleans, and SMT-LIB also integers: %w", strings.ToUpper(string(request.Format)), p.Err)
		}
		return p
	}
	if err := p.write(ctx); err != nil {
		p.Result = bmc.NewErrorResult(err, opts.Bound)
	}
	return p
}

func (p *Problem) write(ctx context.Context) (err error) {
	sys := *p.Encoding.System
	sys.Checks = nil
	for i, check := range p.Encoding.System.Checks {
		if check.DetectsOverflow() || !p.OverflowOnly {
			sys.Checks, p.Checks = append(sys.Checks, check), append(p.Checks, p.formatCheckName(p.Encoding.CheckOrigins[i]))
		}
	}
	var text bytes.Buffer
	switch k, _ := p.Bound.Steps(); {
	case p.Format == AIGER:
		formulas := p.Encoding.BitFormulas()
		err = export.AIGER(&text, &sys, export.Names{
			Bit:   func(bit int) string { return cmp.Or(formulas[bit], "unnamed") },
			Check: func(check int) string { return p.Checks[check] },
		})
		fmt.Fprintf(&text, "c\n%s\n", p.DescribeAnswer())
	case int64(k)*int64(sys.Circuit.Len()) > maxUnrolledGates:
		return bmc.NewUsageError("%d steps of %d gates each are too many to write out: lower -k, or export AIGER", k, sys.Circuit.Len())
	case p.Format == DIMACS:
		fmt.Fprintf(&text, "c %s\n", p.DescribeAnswer())
		err = export.DIMACS(ctx, &text, &sys, k)
	default:
		fmt.Fprintf(&text, "; %s\n", p.DescribeAnswer())
		err = export.SMTLIB(ctx, &text, &sys, k)
	}
	if err == nil {
		p.Text = text.Bytes()
	}
	return err
}

func (p *Problem) formatCheckName(origin encode.CheckOrigin) string {
	switch origin.FailureKind {
	case encode.DomainOverflow:
		return "escape"
	case encode.StepAssertion:
		return "assertion"
	case encode.StepError:
		return "error in Init or Next"
	case encode.ConstraintError:
		return "error in a constraint"
	case encode.CheckError:
		return "error in " + p.Model.Checks[origin.Check].Name
	case encode.Violation:
		return "violation of " + p.Model.Checks[origin.Check].Name
	default:
		return "deadlock"
	}
}

// DescribeAnswer returns one line that says what a solver's answer for the export means.
func (p *Problem) DescribeAnswer() string {
	k, bounded := p.Bound.Steps()
	answer, within := "Satisfiable", " within "+english.Plural(k, "step", "")
	if p.Format == AIGER {
		answer = "An output can be true"
		within = ""
		if bounded {
			answer, within = fmt.Sprintf("An output can be true by frame %d", k), " by then"
		}
	}
	switch {
	case p.OverflowOnly:
		return fmt.Sprintf("%s exactly if %s overflows this encoding%s.", answer, p.Model.Name, within)
	case p.IsConclusive():
		return fmt.Sprintf("%s exactly if %s fails%s.", answer, p.Model.Name, within)
	}
	return fmt.Sprintf("%s if %s fails%s, but also if the encoding is too narrow.", answer, p.Model.Name, within)
}
