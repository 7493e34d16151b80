package ic3

import (
	"bmc/circuit"
	"bmc/circuit/transition"
)

// cacheWordCount is the capacity of a transitionCache, in units of 64 transitions.
const cacheWordCount = 32

// transitionCache holds the most recent transitions that queries found. Most queries are satisfiable, and a cached
// transition answers about half of those.
type transitionCache struct {
	from, to      [cacheWordCount]stateBatch
	startsInFrame [][cacheWordCount]uint64 // by level: the mask of the transitions that are known to start in that frame
	count         int
}

// addFrame extends the cache for a frame that has no lemmas yet.
func (m *transitionCache) addFrame() {
	var known [cacheWordCount]uint64
	if len(m.startsInFrame) > 0 {
		known = m.startsInFrame[len(m.startsInFrame)-1]
	}
	m.startsInFrame = append(m.startsInFrame, known)
}

// hasTransitionInto reports whether a cached transition leads into c from a state outside c in the frame at level.
func (m *transitionCache) hasTransitionInto(c cube, level int) bool {
	for word, mask := range &m.startsInFrame[level] {
		if mask == 0 {
			continue
		}
		if into := m.to[word].matchCube(c, mask); into != m.from[word].matchCube(c, into) {
			return true
		}
	}
	return false
}

// removeSourcesIn removes the transitions that start in c from the frames up to level.
func (m *transitionCache) removeSourcesIn(c cube, level int) {
	for word, mask := range &m.startsInFrame[level] {
		if mask == 0 {
			continue
		}
		removed := m.from[word].matchCube(c, mask)
		for at := 1; removed != 0 && at <= level; at++ {
			m.startsInFrame[at][word] &^= removed
		}
	}
}

// add stores the transition that f has read from the frame at level, replacing the oldest one.
func (m *transitionCache) add(f *lifter, choice *transition.Choice, level int) {
	word, bit := m.count/64%cacheWordCount, m.count%64
	m.count++
	if m.from[word] == nil {
		m.from[word], m.to[word] = make(stateBatch, f.machine.BooleanCount), make(stateBatch, f.machine.BooleanCount)
	}
	put := func(into *uint64, value bool) { *into = *into&^(1<<bit) | uint64(circuit.Const(value))<<bit }
	for at := range m.startsInFrame {
		put(&m.startsInFrame[at][word], at >= level)
	}
	for i, origin := range f.machine.Latches {
		value := f.sat.Value(transition.Latch(i))
		put(&m.from[word][i], value)
		if origin == transition.Monitor {
			value = f.value(f.machine.Next.Values[i])
		}
		put(&m.to[word][i], value)
	}
	for _, w := range choice.Writes {
		put(&m.to[word][w.Bit], f.value(w.Value))
	}
}
