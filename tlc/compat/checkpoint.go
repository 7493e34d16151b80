package compat

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"bmc/bmc"
	"bmc/engine/disk"
)

// defaultMetadataDirectory is TLC's default for -metadir, within the directory of the spec.
const defaultMetadataDirectory = "states"

func setCheckpointInterval(r *Request, args []string) error {
	minutes, err := strconv.ParseUint(args[0], 10, 16)
	if err != nil {
		return errors.New("expected a number of minutes, or 0 for no checkpoints")
	}
	r.Check.Disk.CheckpointInterval = time.Duration(minutes) * time.Minute
	return nil
}

func setRecoveredDirectory(r *Request, args []string) error {
	if !disk.HasCheckpoint(args[0]) {
		return errors.New("that directory has no checkpoint of bmc")
	}
	r.Check.Disk.CheckpointDirectory = args[0]
	return nil
}

// runFirstSearch returns the verdict. Like TLC, it writes the checkpoints of a new run to a new directory, and removes
// that once there is a verdict.
func runFirstSearch(ctx context.Context, opts bmc.Options) bmc.Result {
	switch {
	case opts.Disk.CheckpointDirectory != "":
		return bmc.Check(ctx, opts)
	case opts.Disk.CheckpointInterval == 0:
		spec, err := bmc.Load(ctx, opts)
		if err != nil {
			return bmc.NewErrorResult(err, opts.Bound)
		}
		return bmc.CheckModel(ctx, spec.Model, opts)
	}
	parent := cmp.Or(opts.Disk.SpillDirectory, filepath.Join(filepath.Dir(opts.Spec), defaultMetadataDirectory))
	path, err := createRunDirectory(parent)
	if err != nil {
		return bmc.NewErrorResult(bmc.NewUsageError("cannot write checkpoints: %w", err), opts.Bound)
	}
	if opts.OnNotice != nil {
		opts.OnNotice("if this run is interrupted, continue it with -recover " + path)
	}
	opts.Disk.CheckpointDirectory = path
	result := bmc.Check(ctx, opts)
	if result.Verdict != bmc.Unknown {
		_ = os.RemoveAll(path) // files that remain do not change the verdict
	}
	return result
}

func createRunDirectory(parent string) (string, error) {
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, time.Now().Format("06-01-02-15-04-05-"))
}
