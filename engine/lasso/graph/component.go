package graph

import (
	"math"
	"slices"

	"bmc/internal/bitset"
	"bmc/tla/temporal"
)

// component is a strongly connected subgraph with at least one edge. It has its own node numbering.
type component struct {
	digraph
	// nodes maps each node of the component to its node in the graph.
	nodes []node
	// acceptanceSets is the union over all edges of the component.
	acceptanceSets indexSet
}

// findComponents returns the nontrivial strongly connected components of the edges of d that satisfy keep. If
// graphNodes is not nil, it maps the nodes of d to those of the graph.
func (g *graph) findComponents(d *digraph, graphNodes []node, keep func(edge) bool) (components []*component) {
	const done = math.MaxInt
	// Tarjan's algorithm. order is zero for an unvisited node, and done for a node that is assigned to a component.
	order := make([]int, len(d.ends))
	type call struct {
		node      node
		low, base int
		edgeIndex int // of the next edge of node
	}
	var calls []call
	var stack []node
	count := 0
	enter := func(n node) {
		count++
		order[n], calls = count, append(calls, call{n, count, len(stack), 0})
		stack = append(stack, n)
	}
	for root := range len(d.ends) {
		if order[root] == 0 {
			enter(root)
		}
		for len(calls) > 0 {
			top := &calls[len(calls)-1]
			if edges := d.getEdges(top.node); top.edgeIndex < len(edges) {
				e := edges[top.edgeIndex]
				top.edgeIndex++
				switch {
				case e.target() >= len(order) || !keep(e):
				case order[e.target()] == 0:
					enter(e.target())
				default:
					top.low = min(top.low, order[e.target()])
				}
				continue
			}
			calls = calls[:len(calls)-1]
			if top.low < order[top.node] {
				calls[len(calls)-1].low = min(calls[len(calls)-1].low, top.low)
				continue
			}
			members := stack[top.base:]
			// Where states are merged, a step that changes the state can lead from a node to itself.
			if len(members) > 1 || slices.ContainsFunc(d.getEdges(top.node), func(e edge) bool { return e.target() == top.node && keep(e) }) {
				inside := func(e edge) bool { return e.target() < len(order) && order[e.target()] != done && keep(e) }
				components = append(components, g.extractComponent(d, graphNodes, members, order, inside))
			}
			for _, n := range members {
				order[n] = done
			}
			stack = stack[:top.base]
		}
	}
	return components
}

// extractComponent copies the members of a component and the edges that satisfy inside. It overwrites the members'
// elements of local with their new numbers.
func (g *graph) extractComponent(d *digraph, graphNodes, members, local []node, inside func(edge) bool) *component {
	slices.Sort(members)
	c := &component{nodes: slices.Clone(members), acceptanceSets: bitset.New[int](len(g.spec.AcceptanceSets))}
	edgeCount := 0
	for i, n := range members {
		local[n] = i
		edgeCount += len(d.getEdges(n))
		if graphNodes != nil {
			c.nodes[i] = graphNodes[n]
		}
	}
	c.ends, c.edges = make([]int, len(members)), make([]edge, 0, edgeCount)
	for i, n := range members {
		for _, e := range d.getEdges(n) {
			if inside(e) {
				c.edges = append(c.edges, newEdge(local[e.target()], e.label()))
				c.acceptanceSets.Union(g.acceptanceSets[e.label()])
			}
		}
		c.ends[i] = len(c.edges)
	}
	return c
}

// isAccepting reports whether a loop that visits exactly acceptanceSets satisfies the condition.
func isAccepting(acceptanceSets indexSet, condition *temporal.Condition) bool {
	return condition.Evaluate(func(leaf *temporal.Condition) bool {
		return acceptanceSets.Has(leaf.Index) == (leaf.Kind == temporal.SetVisited)
	})
}

// mayAccept returns false if the condition is satisfied by no loop that visits only sets in possible and, unless
// certain is negative, visits the set certain.
func mayAccept(possible indexSet, certain int, condition *temporal.Condition) bool {
	return condition.Evaluate(func(leaf *temporal.Condition) bool {
		if leaf.Kind == temporal.SetVisited {
			return possible.Has(leaf.Index)
		}
		return leaf.Index != certain
	})
}

// appendAccepting appends subcomponents of c that together contain every loop of c that satisfies the condition. A loop
// through all edges of such a subcomponent satisfies it. This is the generic emptiness check of Baier et al. (ATVA
// 2019) for Emerson-Lei conditions, which takes polynomial time for weak and strong fairness.
func (g *graph) appendAccepting(parts []*component, c *component, condition *temporal.Condition) []*component {
	for !isAccepting(c.acceptanceSets, condition) {
		if !mayAccept(c.acceptanceSets, -1, condition) || g.ctx.Err() != nil {
			return parts
		}
		// Split on whether a loop avoids a blocking set. Usually the condition forces it to, and one case suffices.
		blockingSets, avoidedSets, isForced := appendBlockingSets(nil, c.acceptanceSets, condition), bitset.New[int](len(g.spec.AcceptanceSets)), false
		for _, acceptanceSet := range blockingSets {
			if !mayAccept(c.acceptanceSets, acceptanceSet, condition) {
				avoidedSets.Add(acceptanceSet)
				isForced = true
			}
		}
		if !isForced {
			avoidedSets.Add(blockingSets[0])
		}
		for _, inner := range g.findComponents(&c.digraph, c.nodes, func(e edge) bool { return !g.acceptanceSets[e.label()].Intersects(avoidedSets) }) {
			parts = g.appendAccepting(parts, inner, condition)
		}
		if isForced {
			return parts
		}
		condition = condition.ReplaceLeaves(func(leaf *temporal.Condition) *temporal.Condition {
			if leaf.Kind == temporal.SetUnvisited && leaf.Index == blockingSets[0] {
				return temporal.Constant(false)
			}
			return leaf
		})
	}
	return append(parts, c)
}

// appendBlockingSets appends the acceptance sets whose presence falsifies a subformula of the condition.
func appendBlockingSets(blockingSets []int, acceptanceSets indexSet, condition *temporal.Condition) []int {
	switch {
	case isAccepting(acceptanceSets, condition) || !mayAccept(acceptanceSets, -1, condition):
	case condition.Kind == temporal.SetUnvisited:
		blockingSets = append(blockingSets, condition.Index)
	default:
		for _, arg := range condition.Args {
			blockingSets = appendBlockingSets(blockingSets, acceptanceSets, arg)
		}
	}
	return blockingSets
}
