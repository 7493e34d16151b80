package storage

import (
	"bytes"
	"math/rand/v2"
	"os"
	"testing"

	"bmc/engine"
)

func TestLogRoundTrip(t *testing.T) {
	expected := make([]byte, 5*maxTailBytes)
	_, _ = rand.NewChaCha8([32]byte{}).Read(expected)
	for name, failureOffset := range map[string]int{"file": -1, "no file": 0, "write error": 2 * maxTailBytes} {
		t.Run(name, func(t *testing.T) {
			directory := t.TempDir()
			t.Setenv("TMPDIR", directory)
			budget := engine.NewMemoryBudget(1 << 30)
			log := NewLog(budget)
			const pieceBytes = maxTailBytes / 8
			for offset := 0; offset < len(expected); offset += pieceBytes {
				log.hasFailed = log.hasFailed || offset == failureOffset
				if err := log.Append(expected[offset:][:pieceBytes]); err != nil {
					t.Fatal(err)
				}
			}
			for _, offset := range []int{0, 12_345, len(expected) - 10} {
				actual := make([]byte, len(expected)-offset-1)
				if err := log.ReadAt(actual, int64(offset)); err != nil || !bytes.Equal(actual, expected[offset:len(expected)-1]) {
					t.Errorf("the bytes from offset %d differ, with error %v", offset, err)
				}
			}
			if !log.hasFailed && budget.Reserved() > 2*maxTailBytes {
				t.Errorf("%d bytes are in memory, expected at most %d", budget.Reserved(), 2*maxTailBytes)
			}
			if entries, err := os.ReadDir(directory); err != nil || len(entries) > 0 {
				t.Errorf("the temporary directory has %v, %v; expected no entry", entries, err)
			}
			log.Release()
			if budget.Reserved() != 0 {
				t.Errorf("%d bytes are reserved after Release", budget.Reserved())
			}
		})
	}
}
