package graph

// node is the index of a state in search order, or of a member of a component.
type node = int

// labelBits leaves 38 bits of an edge for its target, which is more nodes than fit in any machine's memory.
const labelBits = 26

// edge holds a target node and a label.
type edge uint64

func newEdge(target node, l Label) edge { return edge(target)<<labelBits | edge(l) }

func (e edge) target() node { return node(e >> labelBits) }

func (e edge) label() Label { return Label(e % (1 << labelBits)) }

// digraph is a graph in compressed sparse row form. A node from len(ends) on is not expanded, and has no edges.
type digraph struct {
	ends  []int // for each node, the index in edges after its last edge
	edges []edge
}

func (d *digraph) getEdges(n node) []edge {
	switch {
	case n >= len(d.ends):
		return nil
	case n == 0:
		return d.edges[:d.ends[0]]
	}
	return d.edges[d.ends[n-1]:d.ends[n]]
}

// reverse returns the graph with every edge reversed. All targets must be expanded.
func (d *digraph) reverse() digraph {
	reversed := digraph{make([]int, len(d.ends)), make([]edge, len(d.edges))}
	for _, e := range d.edges {
		reversed.ends[e.target()]++
	}
	start := 0
	for n, count := range reversed.ends {
		reversed.ends[n], start = start, start+count
	}
	for n := range d.ends {
		for _, e := range d.getEdges(n) {
			reversed.edges[reversed.ends[e.target()]] = newEdge(n, e.label())
			reversed.ends[e.target()]++
		}
	}
	return reversed
}
