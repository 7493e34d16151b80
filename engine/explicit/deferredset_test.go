package explicit

import (
	"cmp"
	"context"
	"slices"
	"sync"
)

// deferredSet is a VisitedSet that detects duplicates only in FinishLevel, and whose handles need all 64 bits. It tests
// that the search depends on nothing but the interface. States and keys have at most two words.
type deferredSet struct {
	SetConfig
	mu      sync.Mutex
	pending []Transitions
	keys    map[[2]uint64]bool
	states  map[StateID][]uint64
}

func newDeferredSet(_ context.Context, config SetConfig) VisitedSet {
	return &deferredSet{SetConfig: config, keys: map[[2]uint64]bool{}, states: map[StateID][]uint64{}}
}

func (s *deferredSet) NewInserter() Inserter { return s }
func (s *deferredSet) Len() int64            { return int64(len(s.states)) }
func (s *deferredSet) Release()              {}

func (s *deferredSet) FinishBatch(Sequence) error { return nil }

func (s *deferredSet) Insert(t *Transitions) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending = append(s.pending, Transitions{
		t.Sequence, t.FirstSource, slices.Clone(t.Sources), slices.Clone(t.Labels), slices.Clone(t.States), slices.Clone(t.Keys), nil,
	})
	return nil
}

func (s *deferredSet) FinishLevel(yield func(*Transitions) error) error {
	slices.SortStableFunc(s.pending, func(a, b Transitions) int { return cmp.Compare(a.Sequence, b.Sequence) })
	keyWidth := cmp.Or(s.KeyWidth, s.Width)
	for _, t := range s.pending {
		winners := Transitions{Sequence: t.Sequence, FirstSource: t.FirstSource}
		for i, source := range t.Sources {
			var key [2]uint64
			copy(key[:], t.Keys[i*keyWidth:][:keyWidth])
			if s.keys[key] {
				continue
			}
			id := StateID(len(s.states)+1) * 0x9e3779b97f4a7c15
			s.keys[key], s.states[id] = true, t.States[i*s.Width:][:s.Width]
			winners.Sources, winners.Targets = append(winners.Sources, source), append(winners.Targets, id)
			if s.HasLabels {
				winners.Labels = append(winners.Labels, t.Labels[i])
			}
		}
		if err := yield(&winners); err != nil {
			return err
		}
	}
	s.pending = nil
	return nil
}

func (s *deferredSet) LoadStates(words []uint64, ids []StateID) error {
	for i, id := range ids {
		copy(words[i*s.Width:], s.states[id])
	}
	return nil
}
