package bitparallel

// machine is a program with its own registers.
type machine struct {
	*program
	registers []vector
	width     int // words per state
}

func newMachine(p *program, width int) machine {
	return machine{p, make([]vector, p.registerCount), width}
}

func (m *machine) getOutput(i int) *vector { return &m.registers[m.firstOutput+i] }

func (m *machine) inputTile(i int) *tile { return (*tile)(m.registers[1+64*i:]) }

// loadStates transposes n states into the inputs of the current state (stateIndex 0) or of the next state (stateIndex
// 1).
func (m *machine) loadStates(stateIndex int, words []uint64, n int) {
	for w := range m.width {
		if !m.readsTile[stateIndex*m.width+w] {
			continue
		}
		t := m.inputTile(stateIndex*m.width + w)
		column := t.words()[:n]
		for i := range column {
			column[i] = words[i*m.width+w]
		}
		transpose(t)
	}
}

// runCommonBlock activates the first n lanes and computes the outputs that belong to no update.
func (m *machine) runCommonBlock(n int) { m.runLanes(newLaneMask(n)) }

// runLanes is runCommonBlock for any set of lanes.
func (m *machine) runLanes(active vector) {
	m.registers[m.firstOutput-1] = active
	m.runBlock(m.registers, 0)
}

// findFirstFailure returns the first of the checks that fails in any lane, and the lowest such lane.
func (m *machine) findFirstFailure(checks []int) (check, lane int, ok bool) {
	for _, check := range checks {
		if v := m.getOutput(1 + check); !v.isEmpty() {
			return check, v.findFirstLane(), true
		}
	}
	return 0, 0, false
}
