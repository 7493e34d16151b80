package bitparallel

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"bmc/engine"
)

// computeFingerprint returns a digest of everything that determines the packed states of a search and their labels. Two
// searches with equal digests have the same levels, so one can continue the other.
func computeFingerprint(problem *engine.CircuitProblem, p *plan, r reduction) []byte {
	hash := sha256.New()
	w, sys := bufio.NewWriter(hash), problem.System // neither can fail
	_, _ = fmt.Fprintln(w, p.fields, p.awakeUpdates != nil, r.viewMask, sys.Bits, sys.Expandable, sys.Allowed, sys.Checks, sys.Circuit.Len())
	var buffer []byte
	writeNumbers := func(numbers ...uint64) {
		buffer = buffer[:0]
		for _, number := range numbers {
			buffer = binary.AppendUvarint(buffer, number)
		}
		_, _ = w.Write(buffer)
	}
	for _, update := range sys.Updates {
		_, _ = fmt.Fprintln(w, update.Guard, update.Faults, len(update.Writes))
		for _, write := range update.Writes {
			writeNumbers(uint64(write.Bit), uint64(write.Value))
		}
	}
	for i := range sys.Circuit.Len() {
		node := sys.Circuit.At(i)
		writeNumbers(uint64(node.Op), uint64(node.A), uint64(node.B), uint64(node.C))
	}
	if r.canonical != nil {
		_, _ = fmt.Fprintln(w, r.canonical.code)
	}
	words := make([]uint64, p.width)
	for state := range problem.InitialStates {
		p.pack(words, state)
		writeNumbers(words...)
	}
	_ = w.Flush()
	return hash.Sum(nil)
}
