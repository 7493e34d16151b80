package graph

import (
	"slices"

	"bmc/tla/ir"
	"bmc/tla/temporal"
	"bmc/tla/value"
)

// maxProcesses bounds the number of projections, and maxClasses the size of each.
const maxProcesses, maxClasses = 32, 1024

// assignProcesses groups actions by their first argument, which is usually the process that takes the step. Any
// grouping is sound.
func assignProcesses(actions []ir.Action) []int {
	processes, processByArg := make([]int, len(actions)), map[value.Value]int{}
	for i, action := range actions {
		first := value.None
		if len(action.Args) > 0 {
			first = action.Args[0]
		}
		if _, known := processByArg[first]; !known {
			processByArg[first] = len(processByArg) % maxProcesses
		}
		processes[i] = processByArg[first]
	}
	return processes
}

// streettPair requires a loop to visit infSet if it visits triggerSet, or unconditionally if triggerSet is negative.
type streettPair struct{ infSet, triggerSet int }

func (n streettPair) isPending(seen indexSet) bool {
	return !seen.Has(n.infSet) && (n.triggerSet < 0 || seen.Has(n.triggerSet))
}

// findStreettPairs returns the conjuncts of the condition that have the form of weak or strong fairness.
func findStreettPairs(condition *temporal.Condition) (streettPairs []streettPair) {
	switch args := condition.Args; {
	case condition.Kind == temporal.SetVisited:
		return []streettPair{{condition.Index, -1}}
	case condition.Kind == temporal.All:
		for _, arg := range args {
			streettPairs = append(streettPairs, findStreettPairs(arg)...)
		}
	case len(args) == 2:
		for i, arg := range args {
			if other := args[1-i]; arg.Kind == temporal.SetVisited && other.Kind == temporal.SetUnvisited {
				return []streettPair{{arg.Index, other.Index}}
			}
		}
	}
	return streettPairs
}

// projection is the quotient of a component for one process: nodes that are connected by steps of other processes form
// one class. Each step belongs to one process, so the distances in all projections add up to a lower bound on the
// length of a path. Without this heuristic the search for a shortest loop is intractable when every process must
// complete a cycle.
type projection struct {
	classes []int16 // by node
	// foreignSets holds, by class, the acceptance sets of the other processes' steps. incomingArcs holds, by target
	// class, the steps of this process.
	foreignSets  []indexSet
	incomingArcs [][]arc
	// streettPairs are the pairs whose infSet is missing from foreignSets in some class.
	streettPairs []streettPair
	// distanceTables is computed on demand for the class of a loop's start. Table 0 holds the distances to that class,
	// and table 1+i the distances along paths that visit the infSet of pair i.
	distanceTables [][][]int32
}

type arc struct {
	from           int16
	acceptanceSets indexSet
}

// buildProjections omits the projections that have more than maxClasses classes.
func (g *graph) buildProjections(c *component, streettPairs []streettPair) (projections []*projection) {
	var hasSteps [maxProcesses]bool
	for _, e := range c.edges {
		hasSteps[g.labels.infos[e.label()].process] = true
	}
	for process := 0; process < maxProcesses && g.ctx.Err() == nil; process++ {
		if !hasSteps[process] {
			continue
		}
		if classes, count := g.computeClasses(c, process); count <= maxClasses {
			projections = append(projections, g.newProjection(c, process, classes, count, streettPairs))
		}
	}
	return projections
}

func (g *graph) computeClasses(c *component, process int) (classes []int16, count int) {
	// A union-find forest in which the root of each class is its lowest node.
	parents := make([]node, len(c.nodes))
	for n := range parents {
		parents[n] = n
	}
	findRoot := func(n node) node {
		for ; parents[n] != n; n = parents[n] {
			parents[n] = parents[parents[n]]
		}
		return n
	}
	for n := range len(c.nodes) {
		for _, e := range c.getEdges(n) {
			if g.labels.infos[e.label()].process != process {
				a, b := findRoot(n), findRoot(e.target())
				parents[max(a, b)] = min(a, b)
			}
		}
	}
	classes = make([]int16, len(c.nodes))
	for n, parent := range parents {
		classes[n] = classes[parent]
		if parent == n {
			classes[n] = int16(count)
			count++
		}
	}
	return classes, count
}

func (g *graph) newProjection(c *component, process int, classes []int16, count int, streettPairs []streettPair) *projection {
	v := &projection{classes: classes, incomingArcs: make([][]arc, count), distanceTables: make([][][]int32, count)}
	for range count {
		v.foreignSets = append(v.foreignSets, make(indexSet, len(c.acceptanceSets)))
	}
	for n, from := range classes {
		for _, e := range c.getEdges(n) {
			if g.labels.infos[e.label()].process != process {
				v.foreignSets[from].Union(g.acceptanceSets[e.label()])
				continue
			}
			arcs := &v.incomingArcs[classes[e.target()]]
			if i := slices.IndexFunc(*arcs, func(a arc) bool { return a.from == from }); i >= 0 {
				(*arcs)[i].acceptanceSets.Union(g.acceptanceSets[e.label()])
			} else {
				*arcs = append(*arcs, arc{from, slices.Clone(g.acceptanceSets[e.label()])})
			}
		}
	}
	v.streettPairs = slices.DeleteFunc(slices.Clone(streettPairs), func(n streettPair) bool {
		return !slices.ContainsFunc(v.foreignSets, func(acceptanceSets indexSet) bool { return !acceptanceSets.Has(n.infSet) })
	})
	return v
}

// estimateSteps returns a lower bound on the process's steps from n to start, for a walk that has visited the sets in
// seen.
func (v *projection) estimateSteps(n, start node, seen indexSet) int32 {
	tables, class := v.distanceTables[v.classes[start]], v.classes[n]
	if tables == nil {
		tables = v.computeDistanceTables(v.classes[start])
	}
	steps := tables[0][class]
	for i, pair := range v.streettPairs {
		if pair.isPending(seen) {
			steps = max(steps, tables[1+i][class])
		}
	}
	return steps
}

// computeDistanceTables fills distanceTables[start]. Every distance is finite, because the component is strongly
// connected and contains every required acceptance set.
func (v *projection) computeDistanceTables(start int16) [][]int32 {
	toStart := slices.Repeat([]int32{infinity}, len(v.incomingArcs))
	toStart[start] = 0
	tables := [][]int32{v.relaxDistances(toStart)}
	for _, pair := range v.streettPairs {
		via := slices.Repeat([]int32{infinity}, len(v.incomingArcs))
		for class, arcs := range v.incomingArcs {
			if v.foreignSets[class].Has(pair.infSet) {
				via[class] = toStart[class]
			}
			for _, a := range arcs {
				if a.acceptanceSets.Has(pair.infSet) {
					via[a.from] = min(via[a.from], toStart[class]+1)
				}
			}
		}
		tables = append(tables, v.relaxDistances(via))
	}
	v.distanceTables[start] = tables
	return tables
}

// relaxDistances lowers the distance of each class to at most one more than that of any successor.
func (v *projection) relaxDistances(distances []int32) []int32 {
	var changed []int16
	for class, distance := range distances {
		if distance < infinity {
			changed = append(changed, int16(class))
		}
	}
	for ; len(changed) > 0; changed = changed[1:] {
		for _, a := range v.incomingArcs[changed[0]] {
			if distance := distances[changed[0]] + 1; distance < distances[a.from] {
				distances[a.from], changed = distance, append(changed, a.from)
			}
		}
	}
	return distances
}
