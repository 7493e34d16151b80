package graph

import (
	"slices"

	"bmc/engine/explicit"
	"bmc/internal/bitset"
	"bmc/internal/wordhash"
)

// cacheSize is the number of entries of a direct-mapped cache that belongs to one goroutine.
const cacheSize = 1 << 11

// Labeler computes the labels of steps, for one goroutine.
type Labeler struct {
	graph *graph
	// atomsByAction lists, for each of the model's actions, the action atoms whose Filter includes it.
	atomsByAction [][]int
	processes     []int // by action

	labelsByKey map[string]Label
	key         []byte
	extensions  *[cacheSize]cachedExtension
	err         error
}

// extension adds to a label either the atoms of one word, if index is positive, or those of the action ^index.
type extension struct {
	base  Label
	index int32 // one plus the index of the word
	atoms uint64
}

type cachedExtension struct {
	extension
	result Label
}

func (g *graph) newLabeler() *Labeler {
	actions := g.spec.Model.Actions
	l := &Labeler{graph: g, atomsByAction: make([][]int, len(actions)), processes: assignProcesses(actions), labelsByKey: map[string]Label{}}
	for i, atom := range g.spec.Atoms {
		if atom.IsAction && atom.Filter != nil {
			for _, action := range atom.Filter.Actions {
				l.atomsByAction[action] = append(l.atomsByAction[action], i)
			}
		}
	}
	return l
}

// Err returns the first error of any method. The labels are invalid after an error.
func (l *Labeler) Err() error { return l.err }

// GetStutterLabels returns the slice to which a worker writes the label of a stuttering step in each state of b.
func (l *Labeler) GetStutterLabels(b *explicit.Batch) []Label {
	return l.graph.passLabels[b.FirstIndex:][:b.Len()]
}

// NeedsLoopAtoms reports whether the steps of the current batch may be stored. Otherwise their labels need neither
// AddAction nor the atoms that have IsLoopOnly.
func (l *Labeler) NeedsLoopAtoms() bool { return l.graph.storesEdges }

// AddAtoms returns base with the atoms 64*word+i added, for each bit i of atoms.
func (l *Labeler) AddAtoms(base Label, word int, atoms uint64) Label {
	if atoms == 0 {
		return base
	}
	return l.extendLabel(extension{base, int32(word + 1), atoms})
}

// AddAction returns base with the atoms added that have IsDerived and that hold on a step of the action.
func (l *Labeler) AddAction(base Label, action int) Label {
	return l.extendLabel(extension{base, ^int32(action), 0})
}

func (l *Labeler) extendLabel(e extension) Label {
	if l.extensions == nil {
		l.extensions = new([cacheSize]cachedExtension)
	}
	entry := &l.extensions[wordhash.Mix(uint64(e.base)<<32|uint64(uint32(e.index)), e.atoms)%cacheSize]
	if entry.extension != e {
		*entry = cachedExtension{e, l.computeExtension(e)}
	}
	return entry.result
}

func (l *Labeler) computeExtension(e extension) Label {
	info := l.graph.labels.getInfo(e.base)
	info.atoms = slices.Clone(info.atoms)
	if e.index > 0 {
		info.atoms[e.index-1] |= e.atoms
		return l.getLabel(info)
	}
	info.process = l.processes[^e.index]
	for _, i := range l.atomsByAction[^e.index] {
		if l.graph.spec.Atoms[i].IsDerived {
			info.atoms.Add(i)
		}
	}
	return l.getLabel(info)
}

func (l *Labeler) getLabel(info labelInfo) Label {
	l.key = info.appendKey(l.key[:0])
	label, isCached := l.labelsByKey[string(l.key)]
	if !isCached {
		var err error
		label, err = l.graph.labels.intern(l.key, info)
		if l.err == nil {
			l.err = err
		}
		l.labelsByKey[string(l.key)] = label
	}
	return label
}

// collectAtoms returns the set of the atoms that satisfy the predicate.
func (g *graph) collectAtoms(predicate func(index int) bool) indexSet {
	atoms := bitset.New[int](len(g.spec.Atoms))
	for i := range g.spec.Atoms {
		atoms.SetMembership(i, predicate(i))
	}
	return atoms
}
