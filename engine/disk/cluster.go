package disk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Cluster runs processes on the machines that share a checkpoint directory. Each process repeats the check with
// Config.ClusterTask set, and so runs its share of the step that the directory describes.
type Cluster interface {
	// TaskCount returns the number of processes.
	TaskCount() int
	// RunTasks starts the processes, and returns when all have ended.
	RunTasks(ctx context.Context) error
}

// ClusterTask identifies one of the processes of a Cluster.
type ClusterTask struct{ Index, Count int }

// ErrTaskDone ends the check of a cluster task that has run its share of a step.
var ErrTaskDone error = storageError("the cluster task is done")

// ErrCluster is wrapped by the error of a step whose tasks fail repeatedly.
var ErrCluster error = storageError("the cluster's tasks keep failing")

const (
	// srunShutdownTimeout is how long srun may take to end its tasks after a cancellation.
	srunShutdownTimeout = 5 * time.Second
	// maxReportedLines is the number of distinct lines of the tasks' output that an error includes.
	maxReportedLines = 4
)

// slurmCluster runs one task on each node of a Slurm allocation, as a job step.
type slurmCluster struct {
	nodeCount int
	command   []string
}

// NewSlurmCluster returns the cluster of the Slurm allocation in which this process runs. Each task runs command.
func NewSlurmCluster(command []string) (Cluster, error) {
	nodeCount, err := strconv.Atoi(os.Getenv("SLURM_JOB_NUM_NODES"))
	if err != nil || nodeCount < 1 {
		return nil, errors.New("--cluster slurm needs an allocation: run bmc from sbatch or salloc")
	}
	if _, err := exec.LookPath("srun"); err != nil {
		return nil, fmt.Errorf("--cluster slurm needs srun: %w", err)
	}
	return slurmCluster{nodeCount, command}, nil
}

// GetSlurmTask returns the identity that srun has given to this process.
func GetSlurmTask() (*ClusterTask, error) {
	index, indexErr := strconv.Atoi(os.Getenv("SLURM_PROCID"))
	count, countErr := strconv.Atoi(os.Getenv("SLURM_STEP_NUM_TASKS"))
	if indexErr != nil || countErr != nil || index < 0 || index >= count {
		return nil, errors.New("a cluster task must be started by srun, which sets SLURM_PROCID and SLURM_STEP_NUM_TASKS")
	}
	return &ClusterTask{index, count}, nil
}

// TaskCount implements Cluster.
func (c slurmCluster) TaskCount() int { return c.nodeCount }

// RunTasks implements Cluster. The other tasks finish their shares if one dies.
func (c slurmCluster) RunTasks(ctx context.Context) error {
	count := strconv.Itoa(c.nodeCount)
	flags := []string{
		"--nodes=" + count, "--ntasks=" + count, "--ntasks-per-node=1", "--whole", "--overlap", "--cpu-bind=none",
		"--kill-on-bad-exit=0", "--wait=0", "--input=none", "--export=ALL",
	}
	srun := exec.CommandContext(ctx, "srun", slices.Concat(flags, c.command)...)
	srun.Cancel, srun.WaitDelay = func() error { return srun.Process.Signal(syscall.SIGTERM) }, srunShutdownTimeout
	output, err := srun.CombinedOutput()
	if err == nil {
		return nil
	}
	lines := slices.Compact(strings.Split(strings.TrimSpace(string(output)), "\n"))
	return fmt.Errorf("srun: %w: %s", err, strings.Join(lines[:min(len(lines), maxReportedLines)], "; "))
}
