package eval

import (
	"bmc/internal/wordhash"
	"bmc/tla/ir"
	"bmc/tla/value"
)

const (
	// maxMemoWords is the total number of words that one evaluator's memo tables may hold.
	maxMemoWords = 1 << 22
	// A table starts with minRows, grows to trialRows unconditionally, and grows up to maxRows while it saves work.
	minRows, trialRows, maxRows = 8, 1 << 8, 1 << 17
	// A lookup in a table of more than cpuCacheWords words is assumed to miss the CPU cache, which costs missTicks.
	cpuCacheWords, missTicks = 1 << 15, 4
)

// memo caches the results of a computation by its inputs: some cells, and every variable that it has read so far. Since
// values are hash-consed, a key is a few words. The table is direct-mapped and compares whole keys. It grows while it
// saves more work than it costs; otherwise it is bypassed, with exponential backoff.
type memo struct {
	bypassCount int // the number of upcoming evaluations that bypass the table
	inputs      []*value.Value
	rows        []value.Value // each row holds the inputs, then the result
	mask        uint64
	reads       readSet

	hits, misses, missWork uint64 // since the last adjustSize
	backoffExponent        int
	required               bool // never bypassed: a recursive function may take exponential time without it

	*Evaluator
	stateBuffers
	cells []*value.Value
}

func (sc scope) newMemo(cells []*value.Value) *memo {
	return &memo{Evaluator: sc.Evaluator, stateBuffers: sc.stateBuffers, cells: cells, inputs: cells, bypassCount: 2}
}

// memoize wraps c in a memo table.
func (sc scope) memoize(c *code, n dependencies, required bool) *code {
	m := sc.newMemo(n.cells)
	if required {
		m.required, m.bypassCount = true, 0
	}
	compute := c.get
	return sc.newCode(c.expr).setRun(func() value.Value { return m.get(compute) })
}

func (m *memo) getRow() []value.Value {
	var hash uint64
	for _, input := range m.inputs {
		hash = wordhash.Mix(hash, *input)
	}
	width := uint64(len(m.inputs) + 1)
	return m.rows[hash&m.mask*width:][:width]
}

// lookup returns the cached result for the current inputs, or None.
func (m *memo) lookup() value.Value {
	if m.rows == nil {
		return value.None
	}
	return m.matchRow(m.getRow())
}

func (m *memo) matchRow(row []value.Value) value.Value {
	keys := row[:len(m.inputs)]
	for i, input := range m.inputs {
		if keys[i] != *input {
			return value.None
		}
	}
	return row[len(keys)]
}

func (m *memo) get(compute func() value.Value) value.Value {
	if m.bypassCount > 0 {
		m.bypassCount--
		return compute()
	}
	e := m.Evaluator
	if v := m.lookup(); v != value.None {
		m.hits++
		e.reads |= m.reads
		return v
	}
	outer, start := e.reads, e.ticks
	e.reads = 0
	v := compute()
	m.record(v, e.reads, e.ticks-start)
	e.reads |= outer
	return v
}

// record caches v, which was computed from the current inputs in the given number of ticks.
func (m *memo) record(v value.Value, seen readSet, work uint64) {
	if seen&untracked != 0 && !m.required {
		return
	}
	if seen&untracked != 0 {
		seen |= nowReads | nextReads | levelRead
	}
	if m.rows == nil || seen&^m.reads != 0 {
		m.resetWithInputs(m.reads | seen)
	}
	m.missWork += work
	m.misses++
	if m.misses > m.mask/2 {
		m.adjustSize()
	}
	row := m.getRow()
	for i, input := range m.inputs {
		row[i] = *input
	}
	row[len(m.inputs)] = v
}

// resetWithInputs clears the table and makes the variables in seen part of its key.
func (m *memo) resetWithInputs(seen readSet) {
	m.reads, m.inputs = seen, append([]*value.Value(nil), m.cells...)
	for _, buffer := range []*stateBuffer{m.now, m.next} {
		for i := 0; buffer != nil && i < len(buffer.values); i++ {
			if seen&buffer.getReadBit(i) != 0 {
				m.inputs = append(m.inputs, &buffer.values[i])
			}
		}
	}
	if seen&levelRead != 0 {
		m.inputs = append(m.inputs, &m.level)
	}
	m.allocate(max(minRows, int(m.mask+1)))
}

func (m *memo) allocate(rows int) {
	words := rows * (len(m.inputs) + 1)
	m.memoWords += words - len(m.rows)
	m.rows, m.mask = make([]value.Value, words), uint64(rows-1)
}

// adjustSize grows or bypasses the table. It runs whenever half a table of results has been recorded. A lookup is
// assumed to cost one tick, and recording a result another.
func (m *memo) adjustSize() {
	rows := int(m.mask + 1)
	cost := 2 * m.misses
	if len(m.rows) > cpuCacheWords {
		cost += missTicks * (m.hits + m.misses)
	}
	profitable := m.required || m.hits*(1+m.missWork/m.misses) >= cost
	switch {
	case rows < trialRows || profitable && rows < maxRows && m.memoWords+len(m.rows) <= maxMemoWords:
		m.grow()
		m.backoffExponent = 0
	case !profitable:
		m.backoffExponent = min(m.backoffExponent+1, 6)
		m.bypassCount = rows << m.backoffExponent
	}
	m.hits, m.misses, m.missWork = 0, 0, 0
}

func (m *memo) grow() {
	old, keys := m.rows, len(m.inputs)
	m.allocate(2 * int(m.mask+1))
	for ; len(old) > 0; old = old[keys+1:] {
		var hash uint64
		for _, key := range old[:keys] {
			hash = wordhash.Mix(hash, key)
		}
		if old[keys] != value.None {
			copy(m.rows[int(hash&m.mask)*(keys+1):], old[:keys+1])
		}
	}
}

// operatorMemo caches the results of a binary operator for all of its occurrences.
type operatorMemo struct {
	*memo
	left, right value.Value
}

// operatorMemoKey identifies an operator. If element is set, the right operand v denotes the singleton set {v}.
type operatorMemoKey struct {
	op      ir.Op
	element bool
	order   value.SearchOrder
}

// memoizeOperator returns a function that calls apply at p through the operator's memo table.
func (sc scope) memoizeOperator(key operatorMemoKey, p *location, apply func(p *location, a, b value.Value) value.Value) func(a, b value.Value) value.Value {
	op := sc.operatorMemos[key]
	if op == nil {
		op = &operatorMemo{}
		op.memo = sc.newMemo([]*value.Value{&op.left, &op.right})
		sc.operatorMemos[key] = op
	}
	compute := func() value.Value {
		p.ticks += 4
		return apply(p, op.left, op.right)
	}
	return func(a, b value.Value) value.Value {
		op.left, op.right = a, b
		return op.get(compute)
	}
}
