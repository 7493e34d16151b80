package refinement

// The states in a checkpoint are packed in the layout of one round. The encoder is deterministic, so a new process
// reaches that layout by repeating the widenings that led to it. The engine verifies that it has: if the circuits differ,
// it starts again.

import (
	"time"

	"bmc/encode"
	"bmc/engine"
	"bmc/engine/disk"
)

const (
	journalName = "widenings"
	// maxJournaledRoundTime limits the sampling after an overflow, because every process repeats it.
	maxJournaledRoundTime = 2 * time.Second
)

// widening holds the arguments of one call of Encoder.Widen.
type widening struct {
	Shape     systemShape
	Failure   *engine.CircuitFailure
	RoundTime time.Duration
}

func (r *Refiner) hasJournal() bool {
	return r.options.Enumerate && r.task.DiskMode == engine.OnDisk && r.task.Disk.IsCheckpoint()
}

// widen widens the encoder after a domain overflow, and records that in the checkpoint if there is one.
func (r *Refiner) widen(encoding *encode.Encoding, w widening) error {
	if !r.hasJournal() {
		return r.applyWidening(encoding, w)
	}
	w.RoundTime = min(w.RoundTime, maxJournaledRoundTime)
	if err := r.applyWidening(encoding, w); err != nil {
		return err
	}
	r.journal = append(r.journal, w)
	return disk.SaveDocument(r.task.Disk.Root, journalName, r.journal)
}

func (r *Refiner) applyWidening(encoding *encode.Encoding, w widening) error {
	err := r.encoder.Widen(encoding, w.Failure.Trace, w.Failure.OverflowStates, w.RoundTime)
	if err != nil && r.canDisableSymmetry() {
		r.isSymmetryDisabled = true
		return nil
	}
	return err
}

// replayJournal repeats the widenings of the checkpoint, as far as they fit the encodings.
func (r *Refiner) replayJournal() error {
	saved, _, err := disk.LoadDocument[[]widening](r.task.Disk.Root, journalName)
	if err != nil {
		return err
	}
	for _, w := range saved {
		encoding, err := r.encodeWithSymmetry()
		if err != nil {
			return err
		}
		if w.Shape != getSystemShape(encoding) {
			return nil
		}
		if err := r.applyWidening(encoding, w); err != nil {
			return err
		}
		r.journal = append(r.journal, w)
	}
	return nil
}

// systemShape holds the sizes of the system to which the bits and updates of a widening refer.
type systemShape struct{ Bits, Groups, Updates, Nodes int }

func getSystemShape(encoding *encode.Encoding) systemShape {
	sys := encoding.System
	return systemShape{len(sys.Bits), len(sys.Groups), len(sys.Updates), sys.Circuit.Len()}
}
