package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"bmc/bmc"
)

// The pseudo-verdicts of runs that ended without a verdict.
const timedOut, crashed bmc.Verdict = "timeout", "crash"

// Short runs are repeated, within these limits, and the median is kept.
const maxRepeats, repeatTime = 9, 2 * time.Second

// result is the measurement of one process.
type result struct {
	Verdict bmc.Verdict
	Time    time.Duration
	Bytes   int64 // peak resident memory, or zero if the operating system does not report it
	States  int64 // distinct, from TLC
}

func measureMedian(measureOnce func() (result, error)) (result, error) {
	var results []result
	for elapsed := time.Duration(0); len(results) < maxRepeats && elapsed < repeatTime; {
		r, err := measureOnce()
		if err != nil {
			return r, err
		}
		results, elapsed = append(results, r), elapsed+r.Time
	}
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.Time, b.Time) })
	return results[(len(results)-1)/2], nil
}

// timeProcess runs command in dir, and returns its standard output. The verdict is set only if it timed out.
func timeProcess(ctx context.Context, timeout time.Duration, dir string, command []string) (result, []byte, error) {
	timeoutCtx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := exec.CommandContext(timeoutCtx, command[0], command[1:]...)
	// An interrupt lets bmc terminate its solver. A process that ignores it is killed.
	cmd.Dir, cmd.WaitDelay, cmd.Cancel = dir, time.Second, func() error { return cmd.Process.Signal(os.Interrupt) }
	start := time.Now()
	output, err := cmd.Output()
	r := result{Time: time.Since(start)}
	if ctx.Err() != nil || cmd.ProcessState == nil {
		return r, nil, errors.Join(context.Cause(ctx), err)
	}
	r.Bytes = readPeakBytes(cmd.ProcessState)
	if r.Time >= timeout {
		r.Verdict, r.Time = timedOut, timeout
	}
	return r, output, nil
}

func measureBMC(ctx context.Context, o options, c benchCase, engine string) (result, error) {
	command := []string{o.bmc, "-k", strconv.Itoa(c.K)}
	if c.Prove {
		command = []string{o.bmc, "prove"}
	}
	command = append(command, c.Spec, "-c", c.Config, "--engine", engine, "--workers", strconv.Itoa(o.workers), "--format", "json")
	for _, set := range c.Set {
		command = append(command, "--set", set)
	}
	if c.Liveness {
		command = append(command, "--safety-only")
	}
	return measureMedian(func() (result, error) {
		r, output, err := timeProcess(ctx, o.timeout, "", command)
		if err == nil && r.Verdict == "" {
			var answer struct{ Verdict bmc.Verdict }
			r.Verdict = crashed
			if json.Unmarshal(output, &answer) == nil {
				r.Verdict = answer.Verdict
			}
		}
		return r, err
	})
}
