package scheduler

import "time"

// This file holds every tuned number of the scheduler, and what each trades. No verdict depends on them. Times without
// a unit are in core-seconds.

// role is the class of an engine, derived from its capabilities, that determines its share of the workers.
type role int

const (
	evaluatorRole         role = iota // enumerates states with the evaluator
	circuitEnumeratorRole             // enumerates states with a circuit
	primarySolverRole                 // can prove by an invariant
	secondarySolverRole               // only unrolls, beside a primary solver
	simulatorRole                     // is not exhaustive
)

// sharePolicy limits the time of an engine that is not the leader. The leader is the enumerating engine that is
// expected to finish first, and its weight is 1. The other engines' times to an answer vary by orders of magnitude and
// cannot be estimated, so each may spend a fixed fraction of the time that its answer would save.
type sharePolicy struct {
	// timeFraction is that fraction. A larger one finds the engine's wins sooner, and slows every check that it loses.
	timeFraction float64
	// maxWeight bounds the slowdown of the leader when the estimated saving is very large.
	maxWeight float64
}

var shares = [...]sharePolicy{
	evaluatorRole:         {0.004, 0.04}, // once the circuit is faster, the evaluator rarely overtakes it
	circuitEnumeratorRole: {0.3, 0.35},   // slow while it encodes, and then often a hundred times as fast
	primarySolverRole:     {0.1, 0.4},    // wins on the models whose states cannot be enumerated
	secondarySolverRole:   {0.015, 0.06}, // wins only on shallow bounds over wide states, where it soon gets ahead
	simulatorRole:         {0.015, 0.12}, // wins only if there is a failure, and then usually early
}

// trialTimeout is how long a model is searched before its transformation. Longer gives more small checks their state
// counts and coverage; shorter wastes less on large ones.
const trialTimeout = 25 * time.Millisecond

// unguidedReplayTimeout limits the replay of a solver's failure without its choices, after which the search is repeated.
const unguidedReplayTimeout = time.Second

// symmetryEvaluationTimeout limits the evaluation of a SYMMETRY that is not trusted, which only serves a warning.
const symmetryEvaluationTimeout = 200 * time.Millisecond

const (
	// tickInterval is the time between two allocations. Shorter follows the shares more closely on small checks; longer
	// switches less, which keeps the caches warm.
	tickInterval = 5 * time.Millisecond
	// maxCredit bounds the time that an engine can be owed or can overdraw. Larger corrects unfairness over longer
	// periods; smaller stops an engine from monopolizing the workers after it could not use them.
	maxCredit = 0.03
	// minWeight is the weight of an engine that has used up its share. Larger finds late wins sooner; smaller costs the
	// leader less.
	minWeight = 0.015

	// setupCost is the cost of starting the engines other than the evaluator. Larger keeps small checks cheap; smaller
	// starts those engines sooner on large ones.
	setupCost = 0.012
	// initialBoost is the time for which a new engine may outweigh the leader. Larger lets more encodings finish at
	// full speed; smaller delays the evaluator less on medium checks.
	initialBoost = 0.12

	// maxSavingFactor and minSavingFactor bound the estimated saving, as multiples of the time spent so far. The maximum
	// trusts the estimate of a huge state space less, since a failure may be near; the minimum keeps the other engines
	// running when the leader's estimate is too optimistic.
	maxSavingFactor, minSavingFactor = 6, 0.5

	// A solver that is aheadDepthMargin depths beyond every enumerating engine gets aheadWeight. A smaller margin or a
	// larger weight finishes a solver's wins sooner, but costs more when its depths become exponentially harder.
	aheadDepthMargin, aheadWeight = 3, 2

	// minEvictedFraction is the part of the memory budget above which a shortage stops the leader rather than the
	// solvers. Smaller favors the solvers, whose memory is not measured separately.
	minEvictedFraction = 1.0 / 3
)

// The estimate of an enumerating engine's remaining time. An estimate that is too high gives time to engines that lose;
// one that is too low starves engines that would win.
const (
	// initialStateFactor multiplies the number of states found before the first level is complete.
	initialStateFactor = 4
	// minStateFactor multiplies the number of states found, to give the lowest estimate of all states.
	minStateFactor = 1.2
	// maxStates ends the extrapolation. Any estimate that large reaches maxSavingFactor.
	maxStates = 1e15
	// minExpandedFraction is the part of a level after which its measured growth replaces that of earlier levels.
	// Smaller reacts sooner; larger is less noisy. maxGrowthChange bounds the increase that the measurement can cause.
	minExpandedFraction, maxGrowthChange = 0.1, 2
	// minGrowthDecay and maxGrowthDecay bound the factor by which growth is assumed to fall with each level. The lower
	// bound keeps one narrow level from predicting the end; the upper bound makes every estimate finite.
	minGrowthDecay, maxGrowthDecay = 0.85, 0.99
	// restartPenalty is the part of an engine's time before its last restart that is added to its estimate, because an
	// encoding that overflowed will probably overflow again. Larger favors the evaluator.
	restartPenalty = 0.5
	// rateRetention is the time after a restart, as a fraction of the time before it, for which an engine keeps its
	// earlier rate. Larger hides the slow first levels; smaller notices sooner that a wider encoding is slower.
	rateRetention = 0.25
	// minTime keeps a division by an engine's time finite.
	minTime = 1e-4
)
