package bmc

import (
	"context"
	"errors"
	"math"
	"runtime/debug"
	"time"

	"github.com/dustin/go-humanize"

	"bmc/engine"
	"bmc/engine/disk"
	"bmc/engine/lasso"
	"bmc/engine/registry"
	"bmc/engine/scheduler"
	"bmc/tla/ir"
)

// The causes of an Unknown verdict that come from the files of a search.
var (
	ErrDiskFull    = disk.ErrFull
	ErrDamagedFile = disk.ErrDamaged
)

// DiskOptions says how a check uses the disk. By default, a search that exceeds Options.Memory is repeated in a
// temporary directory.
type DiskOptions struct {
	// NoSpill ends the check at Options.Memory instead.
	NoSpill bool
	// MaxBytes, if above zero, limits the size of the files. A check always leaves part of the file system free.
	MaxBytes uint64
	// SpillDirectory, if set, receives the temporary directory.
	SpillDirectory string

	// CheckpointDirectory, if set, holds the search from its start, so that the same Check continues it. CheckModel
	// ignores it, because nothing identifies a model.
	CheckpointDirectory string
	// CheckpointInterval is the shortest time between two checkpoints. They are spaced further if they are slow.
	CheckpointInterval time.Duration
	// SlurmCommand, if set, is run on each node of the current Slurm allocation for each large step of the search. It
	// must call RunClusterTask with the same options. The nodes must share CheckpointDirectory.
	SlurmCommand []string
}

func (o Options) newDirectory() *disk.Directory {
	maxBytes := int64(min(o.Disk.MaxBytes, math.MaxInt64))
	return &disk.Directory{Config: disk.Config{MaxBytes: maxBytes, CheckpointInterval: o.Disk.CheckpointInterval, OnNotice: o.OnNotice}}
}

// runEngines searches in memory and, if that is exhausted, again on disk. The second search starts from the initial
// states: that frees everything which the first one held, and the states need not be converted.
func runEngines(ctx context.Context, model *ir.Model, opts Options, task engine.Task) (scheduler.Answer, error) {
	engines := registry.Engines.Select(opts.Engine)
	enumerators := engines.Filter(engine.EnumeratesStates)
	switch {
	case task.Disk.IsCheckpoint():
		return runFromCheckpoint(ctx, enumerators, model, task)
	case opts.Disk.NoSpill || len(enumerators) == 0:
		return lasso.Run(ctx, engines, model, task)
	}
	a := attempts{ctx: ctx, model: model, task: task}
	a.task.DiskMode = engine.MaySpill
	a.run(engines)
	if !a.isOutOfMemory() {
		return a.answer, a.err
	}
	if err := task.Disk.CreateTemporary(opts.Disk.SpillDirectory); err != nil {
		return a.answer, errors.Join(a.err, err)
	}
	task.Disk.Notify("the memory budget of %s is used up after depth %d; searching again on disk, in %s",
		humanize.IBytes(opts.Memory), max(task.Depths.SafeDepth(), 0), task.Disk.Root.Path())
	a.task.DiskMode = engine.OnDisk
	if len(engines) > 1 {
		a.run(engines)
		if !a.isOutOfMemory() {
			return a.answer, a.err
		}
	}
	for i := range enumerators { // each now has all the memory
		a.run(enumerators[i : i+1])
		if !a.needsAnotherEngine() {
			break
		}
	}
	return a.answer, a.err
}

// attempts holds the outcome of the latest of several searches of one model.
type attempts struct {
	ctx    context.Context
	model  *ir.Model
	task   engine.Task
	answer scheduler.Answer
	err    error
}

// run makes one attempt. If the process exceeds its memory budget, that ends the attempt and not the check.
func (a *attempts) run(engines engine.Registry) {
	ctx, cancel := context.WithCancelCause(a.ctx)
	defer cancel(nil)
	a.task.Memory.SetExhaustionHandler(cancel)
	defer a.task.Memory.SetExhaustionHandler(nil)
	previousLevels := a.answer.Levels
	a.answer = scheduler.Answer{}
	a.answer, a.err = lasso.Run(ctx, engines, a.model, a.task)
	if a.err == nil {
		return
	}
	if len(previousLevels) > len(a.answer.Levels) {
		a.answer.Levels = previousLevels
	}
	if a.isOutOfMemory() {
		a.answer.Encoding = nil // it refers to the values of the search
		a.task.Memory.TrackStore(nil)
		debug.FreeOSMemory()
		a.task.Memory.ReportShortage(false)
	}
}

func (a *attempts) isOutOfMemory() bool { return errors.Is(a.err, ErrMemory) && a.needsAnotherEngine() }

// needsAnotherEngine reports whether the attempt has failed for a reason that another engine may not have.
func (a *attempts) needsAnotherEngine() bool {
	return a.err != nil && a.ctx.Err() == nil && !engine.IsConclusive(a.err) && !errors.Is(a.err, disk.ErrStorage)
}
