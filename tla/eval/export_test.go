package eval

// SetGrowthLimit lowers the limit on the bytes allocated for one state, so that a test can reach it.
func (e *Evaluator) SetGrowthLimit(bytes int64) { e.growthLimit = bytes }
