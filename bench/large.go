package main

import (
	"math"
	"time"

	"bmc/bmc"
)

// maxLargeBound is the bound at which raiseBound skips a case whose state space grows too slowly.
const maxLargeBound = 10_000

// raiseBound raises c.K until TLC needs at least minDuration, and if possible does not time out. It reports false if
// the search completes or fails before that.
func raiseBound(c benchCase, minDuration time.Duration, measure func(benchCase) (result, error)) (benchCase, result, bool, error) {
	var lastShortRun result // the latest run that took less than minDuration
	lastShortK, tooLarge := c.K-1, math.MaxInt
	for {
		r, err := measure(c)
		switch {
		case err != nil:
			return c, r, false, err
		case r.Verdict == timedOut && c.K > lastShortK+1:
			tooLarge, c.K = c.K, (lastShortK+c.K)/2
			continue
		case r.Time >= minDuration:
			return c, r, true, nil
		case r.Verdict != bmc.OK || c.Complete || c.Prove || r.States <= lastShortRun.States && c.K > 0 || c.K >= maxLargeBound:
			return c, r, false, nil
		}
		step := 1
		if lastShortRun.States > 0 {
			// Target 1.5 times minDuration, assuming that the state count keeps growing at the same rate.
			growth := math.Log(float64(r.States)/float64(lastShortRun.States)) / float64(c.K-lastShortK)
			step = int(min(max(math.Log(1.5*minDuration.Seconds()/r.Time.Seconds())/growth, 1), float64(c.K)))
		}
		lastShortRun, lastShortK = r, c.K
		// The expected verdict applies only to the original bound.
		c.K, c.Verdict = min(c.K+step, max(c.K+1, tooLarge-1)), ""
	}
}
