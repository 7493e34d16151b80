package graph

import (
	"context"
	"fmt"
	"slices"

	"bmc/internal/bitset"
	"bmc/tla/temporal"
)

// pageSize is the number of nodes in one page of tableauState.stemPages, and the number of iterations between two
// tests for cancellation.
const pageSize = 1 << 10

// tableauState is a state of the tableau: a set of obligations.
type tableauState struct {
	index int32 // in product.tableauStates
	// stepCondition is the conjunction of the obligations' conditions on a step, and acceptance that of their
	// conditions on a loop. stepAtoms holds the atoms of stepCondition.
	stepCondition, acceptance *temporal.Condition
	stepAtoms                 indexSet
	// The successor states are cached by the label of a step, and by the values of stepAtoms.
	successorsByLabel [][]*tableauState
	successorsByAtoms map[string][]*tableauState
	// acceptsStuttering caches, by label, whether a stuttering loop satisfies acceptance: 1 if so, -1 if not, 0 if not
	// computed.
	acceptsStuttering []int8
	// stemPages holds, for each node, one plus the index of the stem that ends there in this tableau state.
	stemPages [][]int
}

func (d *tableauState) findStem(n node) int {
	if page := d.stemPages[n/pageSize]; page != nil {
		return page[n%pageSize] - 1
	}
	return -1
}

// stem is a shortest path to a pair of a node and a tableau state.
type stem struct {
	node   node
	parent int
	steps  int32
	// tableauState indexes product.tableauStates, so that a stem contains no pointer.
	tableauState int32
}

// product is the part of the product of the graph and the tableau that is reachable from one initial tableau state of a
// property.
type product struct {
	*graph
	property           int
	initialObligations []int
	initialNodes       []node

	tableauStates []*tableauState
	statesByKey   map[string]*tableauState
	stems         []stem
	// stutteringStem is the first stem that stuttering extends to an accepting lasso, or -1.
	stutteringStem int
	// acceptingComponents contain the accepting loops that a stem reaches.
	acceptingComponents []*acceptingComponent
}

// acceptingComponent is a component that contains a loop which satisfies the acceptance of tableauState.
type acceptingComponent struct {
	*component
	tableauState *tableauState
	// starts lists the nodes that have a stem, in order of stem length. Both fields are computed on demand.
	starts []node
	finder *loopFinder
}

// listMinimalObligations returns the minimal sets of next obligations that satisfy c on a step on which atoms hold.
func (g *graph) listMinimalObligations(c *temporal.Condition, atoms indexSet) [][]int {
	switch c.Kind {
	case temporal.ObligationPending:
		return [][]int{{c.Index}}
	case temporal.AtomTrue, temporal.AtomFalse:
		if atoms.Has(c.Index) == (c.Kind == temporal.AtomTrue) {
			return [][]int{nil}
		}
		return nil
	case temporal.Any:
		var sets [][]int
		for _, arg := range c.Args {
			for _, set := range g.listMinimalObligations(arg, atoms) {
				sets = addMinimalSet(sets, set)
			}
		}
		return sets
	}
	sets := [][]int{nil}
	for _, arg := range c.Args {
		var joined [][]int
		for _, b := range g.listMinimalObligations(arg, atoms) {
			for i := 0; i < len(sets) && g.ctx.Err() == nil; i++ {
				joined = addMinimalSet(joined, slices.Compact(slices.Sorted(slices.Values(slices.Concat(sets[i], b)))))
			}
		}
		sets = joined
		if sets == nil {
			break
		}
	}
	return sets
}

// addMinimalSet adds set to an antichain of sets, and keeps only the minimal ones.
func addMinimalSet(sets [][]int, set []int) [][]int {
	isSubset := func(a, b []int) bool {
		return !slices.ContainsFunc(a, func(i int) bool { return !slices.Contains(b, i) })
	}
	if slices.ContainsFunc(sets, func(old []int) bool { return isSubset(old, set) }) {
		return sets
	}
	return append(slices.DeleteFunc(sets, func(old []int) bool { return isSubset(set, old) }), set)
}

// buildProducts returns one product for each property and initial tableau state, in that order.
func (g *graph) buildProducts(properties []temporal.Property) (products []*product) {
	for i, property := range properties {
		byLabel, productsByKey := map[Label][]*product{unlabeled: nil}, map[string]*product{}
		for n, l := range g.stutterLabels.Items[:g.initialCount] {
			if _, known := byLabel[l]; !known {
				byLabel[l] = nil
				for _, obligations := range g.listMinimalObligations(property.Start, g.labels.infos[l].atoms) {
					key := fmt.Sprint(obligations)
					if productsByKey[key] == nil {
						productsByKey[key] = &product{graph: g, property: i, initialObligations: obligations, stutteringStem: -1, statesByKey: map[string]*tableauState{}}
						products = append(products, productsByKey[key])
					}
					byLabel[l] = append(byLabel[l], productsByKey[key])
				}
			}
			for _, p := range byLabel[l] {
				p.initialNodes = append(p.initialNodes, n)
			}
		}
	}
	return products
}

func (p *product) getTableauState(obligations []int) *tableauState {
	key := fmt.Sprint(obligations)
	if d := p.statesByKey[key]; d != nil {
		return d
	}
	stepCondition, acceptance := p.spec.JoinObligations(obligations)
	d := &tableauState{
		index:         int32(len(p.tableauStates)),
		stepCondition: stepCondition, acceptance: acceptance, stepAtoms: bitset.New[int](len(p.spec.Atoms)),
		successorsByLabel: make([][]*tableauState, len(p.acceptanceSets)), successorsByAtoms: map[string][]*tableauState{}, acceptsStuttering: make([]int8, len(p.acceptanceSets)),
		stemPages: make([][]int, p.nodeCount/pageSize+1),
	}
	for leaf := range d.stepCondition.Leaves {
		if leaf.Kind != temporal.ObligationPending {
			d.stepAtoms.Add(leaf.Index)
		}
	}
	p.statesByKey[key], p.tableauStates = d, append(p.tableauStates, d)
	return d
}

func (p *product) computeSuccessors(d *tableauState, l Label) []*tableauState {
	key := appendKey(make([]byte, 0, 32), p.labels.infos[l].atoms, d.stepAtoms)
	successors, known := d.successorsByAtoms[string(key)]
	if !known {
		successors = []*tableauState{}
		for _, obligations := range p.listMinimalObligations(d.stepCondition, p.labels.infos[l].atoms) {
			successors = append(successors, p.getTableauState(obligations))
		}
		d.successorsByAtoms[string(key)] = successors
	}
	d.successorsByLabel[l] = successors
	return successors
}

// addStem adds s, unless its end already has a stem or its node is unexpanded or unlabeled.
func (p *product) addStem(s stem) {
	d, stutterLabels := p.tableauStates[s.tableauState], p.stutterLabels.Items
	if d.findStem(s.node) >= 0 || s.node >= len(stutterLabels) || stutterLabels[s.node] == unlabeled {
		return
	}
	if d.stemPages[s.node/pageSize] == nil {
		d.stemPages[s.node/pageSize] = make([]int, pageSize)
	}
	p.stems = append(p.stems, s)
	d.stemPages[s.node/pageSize][s.node%pageSize] = len(p.stems)
	l := stutterLabels[s.node]
	if d.acceptsStuttering[l] == 0 {
		d.acceptsStuttering[l] = -1
		if isAccepting(p.acceptanceSets[l], d.acceptance) {
			d.acceptsStuttering[l] = 1
		}
	}
	if d.acceptsStuttering[l] > 0 && p.stutteringStem < 0 {
		p.stutteringStem = len(p.stems) - 1
	}
}

// exploreStems finds the stems of at most limit steps by breadth-first search, and the accepting components that they
// reach.
func (p *product) exploreStems(components []*component, limit int) error {
	first, stateGraph := p.getTableauState(p.initialObligations), p.getDigraph()
	for _, n := range p.initialNodes {
		p.addStem(stem{n, -1, 0, first.index})
	}
	for i := 0; i < len(p.stems) && p.stutteringStem < 0 && int(p.stems[i].steps) < limit; i++ {
		if i%pageSize == 0 && p.ctx.Err() != nil {
			break
		}
		s := p.stems[i]
		source := p.tableauStates[s.tableauState]
		for _, e := range stateGraph.getEdges(s.node) {
			successors := source.successorsByLabel[e.label()]
			if successors == nil {
				successors = p.computeSuccessors(source, e.label())
			}
			for _, d := range successors {
				p.addStem(stem{e.target(), i, s.steps + 1, d.index})
			}
		}
	}
	for _, d := range p.tableauStates {
		for _, c := range components {
			p.addAcceptingComponents(c, d)
		}
	}
	if p.stutteringStem < 0 && p.acceptingComponents == nil {
		p.stems, p.tableauStates, p.statesByKey = nil, nil, nil
	}
	return context.Cause(p.ctx)
}

func (p *product) addAcceptingComponents(c *component, d *tableauState) {
	hasStem := func(c *component) bool {
		return slices.ContainsFunc(c.nodes, func(n node) bool { return d.findStem(n) >= 0 })
	}
	if !hasStem(c) {
		return
	}
	for _, part := range p.appendAccepting(nil, c, d.acceptance) {
		if hasStem(part) {
			p.acceptingComponents = append(p.acceptingComponents, &acceptingComponent{component: part, tableauState: d})
		}
	}
}

// getStemPath returns the nodes of a stem.
func (p *product) getStemPath(stem int) (path []node) {
	for ; stem >= 0; stem = p.stems[stem].parent {
		path = append(path, p.stems[stem].node)
	}
	slices.Reverse(path)
	return path
}
