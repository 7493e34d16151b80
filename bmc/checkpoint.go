package bmc

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"

	"bmc/engine"
	"bmc/engine/disk"
	"bmc/engine/registry"
	"bmc/engine/scheduler"
	"bmc/tla"
	"bmc/tla/eval"
	"bmc/tla/ir"
)

// engineDocumentName is the file of a checkpoint that names the engine whose search it holds.
const engineDocumentName = "engine"

// validateDisk reports the first of o.Disk that contradicts another option.
func (o Options) validateDisk() error {
	hasCheckpoint := o.Disk.CheckpointDirectory != ""
	switch {
	case o.Disk.SlurmCommand != nil && !hasCheckpoint:
		return NewUsageError("--cluster needs a --checkpoint-dir that all nodes share")
	case hasCheckpoint && o.Disk.NoSpill:
		return NewUsageError("--checkpoint-dir needs disk space, and --disk is 0")
	case hasCheckpoint && o.Engine != "" && len(registry.Engines.Select(o.Engine).Filter(engine.EnumeratesStates)) == 0:
		return NewUsageError("the %s engine has no checkpoints; --checkpoint-dir needs an engine that lists states", o.Engine)
	}
	return nil
}

// openCheckpoint opens the checkpoint directory of opts, if there is one.
func (o Options) openCheckpoint(ctx context.Context, directory *disk.Directory, spec *tla.Spec) (err error) {
	if o.Disk.CheckpointDirectory == "" {
		return nil
	}
	if o.Disk.SlurmCommand != nil && directory.ClusterTask == nil {
		directory.Cluster, err = disk.NewSlurmCluster(o.Disk.SlurmCommand)
	}
	if err != nil {
		return &UsageError{err}
	}
	return directory.OpenCheckpoint(o.Disk.CheckpointDirectory, o.computeIdentity(ctx, spec))
}

// computeIdentity lists what determines the levels and the failures of a search. The bound and the limits do not.
func (o Options) computeIdentity(ctx context.Context, spec *tla.Spec) disk.Identity {
	version := runtime.GOARCH
	if info, ok := debug.ReadBuildInfo(); ok {
		version += " " + info.Main.Version
	}
	newPart := func(name string, values ...string) disk.IdentityPart {
		return disk.IdentityPart{Name: name, Digest: fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", values)))}
	}
	return disk.Identity{
		newPart("version of bmc", version),
		newPart("spec", spec.ModuleTexts...),
		newPart("config", spec.ConfigText),
		newPart("value of --set", o.Set...),
		newPart("value of --inv", o.Invariants...),
		newPart("value of -inv", o.ExtraInvariants...),
		newPart("input or seed of the spec", formatInputs(ctx, spec.Model)...),
		newPart("value of --engine", o.Engine),
		newPart("value of --no-deadlock", fmt.Sprint(o.NoDeadlock)),
		newPart("value of --safety-only", fmt.Sprint(o.SafetyOnly)),
		newPart("value of --trust-config", fmt.Sprint(o.TrustConfig)),
	}
}

// formatInputs returns the values of the constants that model reads from outside or draws at random. An input with an
// argument that is not constant is not known in advance, so it gives a text that no other run has.
func formatInputs(ctx context.Context, model *ir.Model) (texts []string) {
	forked := forkModel(model)
	evaluator := eval.New(ctx, forked, eval.Environment{})
	ir.Walk(ir.JoinFormulas([]ir.Formula{{Expr: model.JoinSearchedFormulas()}}, model.Fairness), func(x *ir.Expr) bool {
		switch {
		case x.Effects&ir.Constants == 0:
		case x.Level == ir.ConstantLevel && len(x.Free) == 0 && x.Op != ir.Operator && x.Op != ir.Tuple:
			v, err := evaluator.Eval(x, nil, nil, nil)
			texts = append(texts, forked.Store.Format(v))
			return err != nil || v.IsNonCanonical() // the text of a lazy set need not show its inputs
		case x.Op == ir.Input:
			texts = append(texts, model.Host.StartTime.String())
		default:
			return true
		}
		return false
	})
	return texts
}

// runFromCheckpoint runs the first of the engines that can search the model, starting with the one whose search the
// checkpoint holds. They run one at a time, because a checkpoint holds one search.
func runFromCheckpoint(ctx context.Context, engines engine.Registry, model *ir.Model, task engine.Task) (scheduler.Answer, error) {
	if len(model.Liveness) > 0 {
		// The search for lassos adds values to the store in an order that depends on timing, and so would the encoding.
		engines = slices.DeleteFunc(engines, func(e engine.Engine) bool { return e.SearchModel == nil })
		if len(engines) == 0 {
			return scheduler.Answer{}, NewUsageError("with --checkpoint-dir, liveness properties need another --engine, or --safety-only")
		}
	}
	savedName, _, err := disk.LoadDocument[string](task.Disk.Root, engineDocumentName)
	if err != nil {
		return scheduler.Answer{}, err
	}
	engines = engines[max(slices.IndexFunc(engines, func(e engine.Engine) bool { return e.Name == savedName }), 0):]
	task.DiskMode = engine.OnDisk
	a := attempts{ctx: ctx, model: model, task: task}
	if task.Disk.ClusterTask != nil {
		a.model, _ = Options{SafetyOnly: true}.RemoveDisabledChecks(model)
		a.run(engines[:1])
		return a.answer, a.err
	}
	for i, e := range engines {
		if e.Name != savedName {
			if err := disk.SaveDocument(task.Disk.Root, engineDocumentName, e.Name); err != nil {
				return a.answer, err
			}
		}
		a.run(engines[i : i+1])
		if !a.needsAnotherEngine() {
			break
		}
	}
	return a.answer, a.err
}

// RunClusterTask is the function of a process that DiskOptions.SlurmCommand starts. It runs that process's share of the
// current step of the check with the same options.
func RunClusterTask(ctx context.Context, opts Options) error {
	clusterTask, err := disk.GetSlurmTask()
	if err != nil {
		return &UsageError{err}
	}
	opts = opts.withDefaults()
	opts.Output, opts.OnLoad, opts.Progress, opts.skipsLint = nil, nil, nil, true
	r := runSupervised(ctx, opts, func(ctx context.Context, task engine.Task, setFallback func(Result)) Result {
		task.Disk.ClusterTask = clusterTask
		return loadAndCheck(ctx, opts, task, setFallback)
	})
	switch {
	case errors.Is(r.Err, disk.ErrTaskDone):
		return nil
	case r.Err == nil:
		return errors.New("the cluster task found no step to run")
	}
	return r.Err
}
