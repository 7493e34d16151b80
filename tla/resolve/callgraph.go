package resolve

import (
	"slices"

	"bmc/tla/ir"
)

// node is a definition in the call graph.
type node struct {
	def     *ir.Def
	callees []*node
	// depth is the number of enclosing definitions.
	depth        int
	isAssumption bool

	// order and low are Tarjan's numbers; order is 0 until the node is visited.
	order, low int
	isComplete bool
}

func (r *Resolver) newNode(def *ir.Def, depth int) *node {
	n := &node{def: def, depth: depth}
	r.pending = append(r.pending, n)
	return n
}

// computeLevels sets Level, Free, Captures and Recursive for the pending definitions, and then checks their levels.
func (r *Resolver) computeLevels() {
	var walk sccFinder
	for _, n := range r.pending {
		if !n.isComplete {
			walk.visit(n)
		}
	}
	for _, n := range r.pending {
		r.checkLevels(n)
	}
	r.pending = nil
}

// sccFinder finds the strongly connected components of the call graph, callees first, by Tarjan's algorithm.
type sccFinder struct {
	stack   []*node
	visited int
}

func (w *sccFinder) visit(n *node) {
	w.visited++
	n.order, n.low = w.visited, w.visited
	base := len(w.stack)
	w.stack = append(w.stack, n)
	for _, callee := range n.callees {
		if callee.order == 0 {
			w.visit(callee)
		}
		if !callee.isComplete {
			n.low = min(n.low, callee.low)
		}
	}
	if n.low == n.order {
		computeComponentLevels(w.stack[base:])
		w.stack = w.stack[:base]
	}
}

// computeComponentLevels computes the least fixed point of the levels, effects and captures in a strongly connected
// component.
func computeComponentLevels(component []*node) {
	cyclic := len(component) > 1 || slices.Contains(component[0].callees, component[0])
	for changed := true; changed; {
		changed = false
		for _, n := range slices.Backward(component) {
			level, effects, captures := n.def.Body.Level, n.def.Body.Effects, len(n.def.Captures)
			derive(n.def.Body)
			n.def.Derive()
			changed = changed || cyclic && (n.def.Body.Level > level || n.def.Body.Effects != effects || len(n.def.Captures) > captures)
		}
	}
	for _, n := range component {
		n.def.Recursive = cyclic && (n.depth == 0 || n.reaches(n, map[*node]bool{}))
	}
	for _, n := range component {
		seedConstantDefinition(n)
		n.isComplete, n.callees = true, nil
	}
}

// reaches reports whether n calls target without leaving the definition that encloses target. A LET definition that
// only calls its enclosing operator is not recursive: that call creates a new instance of the LET.
func (n *node) reaches(target *node, seen map[*node]bool) bool {
	return slices.ContainsFunc(n.callees, func(callee *node) bool {
		if seen[callee] || callee.isComplete || callee.depth < target.depth {
			return false
		}
		seen[callee] = true
		return callee == target || callee.reaches(target, seen)
	})
}

func derive(x *ir.Expr) {
	for child := range x.Children {
		derive(child)
	}
	x.Derive()
}
