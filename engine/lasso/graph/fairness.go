package graph

import (
	"bmc/engine"
	"bmc/tla/temporal"
)

// findFairBehavior reports whether the complete graph, which has the given components, contains a fair lasso. It does
// not construct one, so it takes no more time than one more property that holds.
func (g *graph) findFairBehavior(components []*component) (engine.FairBehavior, error) {
	if g.spec.FairStart == nil {
		return engine.FairBehaviorUnknown, nil
	}
	for _, p := range g.buildProducts([]temporal.Property{{Start: g.spec.FairStart}}) {
		if err := p.exploreStems(components, engine.Unbounded); err != nil {
			return engine.FairBehaviorUnknown, err
		}
		if p.stems != nil {
			return engine.FairBehaviorPresent, nil
		}
	}
	return engine.FairBehaviorAbsent, nil
}
