package replay

import (
	"slices"

	"bmc/tla/eval"
	"bmc/tla/value"
)

// maxUnindexedNodes is the size up to which a layer is searched linearly. Most layers have one node.
const maxUnindexedNodes = 8

// layerBuilder collects the distinct candidates of one layer.
type layerBuilder struct {
	store *value.Store
	nodes []*candidate
	// nodesByKey has the nodes after the first maxUnindexedNodes.
	nodesByKey map[nodeKey]*candidate
}

type nodeKey struct {
	state        value.Value
	isExpandable bool
}

// addEdge adds parent to the candidate with a copy of state. The edges of one parent must be added consecutively.
func (b *layerBuilder) addEdge(parent *candidate, state eval.State, isExpandable bool) {
	node := b.findOrAddNode(state, isExpandable)
	if len(node.parents) == 0 || node.parents[len(node.parents)-1] != parent {
		node.parents = append(node.parents, parent)
	}
}

func (b *layerBuilder) findOrAddNode(state eval.State, isExpandable bool) *candidate {
	for _, node := range b.nodes[:min(len(b.nodes), maxUnindexedNodes)] {
		if node.isExpandable == isExpandable && slices.Equal(node.state, state) {
			return node
		}
	}
	if len(b.nodes) < maxUnindexedNodes {
		return b.addNode(state, isExpandable)
	}
	if b.nodesByKey == nil {
		b.nodesByKey = map[nodeKey]*candidate{}
	}
	key := nodeKey{b.store.Tuple(state), isExpandable}
	if b.nodesByKey[key] == nil {
		b.nodesByKey[key] = b.addNode(state, isExpandable)
	}
	return b.nodesByKey[key]
}

func (b *layerBuilder) addNode(state eval.State, isExpandable bool) *candidate {
	node := &candidate{state: slices.Clone(state), isExpandable: isExpandable}
	b.nodes = append(b.nodes, node)
	return node
}
