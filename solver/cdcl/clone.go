package cdcl

import "slices"

// Clone returns an independent solver with the same clauses.
func (s *Solver) Clone() *Solver {
	s.reset()
	c := *s
	c.values, c.vars, c.phases = slices.Clone(s.values), slices.Clone(s.vars), slices.Clone(s.phases)
	c.groupOf, c.groups, c.trail = slices.Clone(s.groupOf), slices.Clone(s.groups), slices.Clone(s.trail)
	c.arena, c.learnedClauses = slices.Clone(s.arena), slices.Clone(s.learnedClauses)
	c.order.activity, c.order.position = slices.Clone(s.order.activity), slices.Clone(s.order.position)
	c.order.heap = slices.Clone(s.order.heap)
	c.domain.vars = slices.Clone(s.domain.vars)
	c.analysis = analysis{marks: make([]mark, len(s.vars))}
	c.temporaries, c.levels, c.assumed, c.core, c.scratch = nil, nil, nil, nil, nil

	// One allocation holds all the watch lists, with spare capacity after each.
	const spareCapacity = 2
	total := 0
	for _, list := range s.watches {
		total += len(list) + spareCapacity
	}
	block := make([]watch, total)
	c.watches = make([][]watch, len(s.watches))
	for l, list := range s.watches {
		size := copy(block, list)
		c.watches[l], block = block[:size:size+spareCapacity], block[size+spareCapacity:]
	}
	return &c
}
