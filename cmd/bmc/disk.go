package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

// clusterTaskFlag turns the command line of a check into that of one of its cluster tasks.
const clusterTaskFlag = "cluster-task"

// addCheckpointFlags adds the flags for a search that outlives its process or spans several machines.
func (a *app) addCheckpointFlags(cmd *cobra.Command, f *checkFlags) {
	flags := cmd.Flags()
	flags.StringVar(&f.opts.Disk.CheckpointDirectory, "checkpoint-dir", "", "keep the search in `DIR`, and continue the one that is there")
	flags.Func("cluster", "search on the nodes of the current allocation of the scheduler `NAME`: slurm", func(name string) error {
		if name != "slurm" {
			return errors.New("the only scheduler is slurm")
		}
		executable, err := os.Executable()
		f.opts.Disk.SlurmCommand = insertClusterTaskFlag(append([]string{executable}, os.Args[1:]...))
		return err
	})
	flags.BoolVar(&a.isClusterTask, clusterTaskFlag, false, "")
	hideFlags(cmd, clusterTaskFlag)
	cobra.CheckErr(cmd.MarkFlagDirname("checkpoint-dir"))
	cmd.MarkFlagsMutuallyExclusive("checkpoint-dir", "watch")
	cmd.MarkFlagsMutuallyExclusive("checkpoint-dir", "strict")
}

// insertClusterTaskFlag adds clusterTaskFlag as the last flag of a command line.
func insertClusterTaskFlag(command []string) []string {
	index := slices.Index(command, "--")
	if index < 0 {
		index = len(command)
	}
	return slices.Insert(command, index, "--"+clusterTaskFlag)
}

// setDiskLimit parses the argument of --disk.
func (f *checkFlags) setDiskLimit(size string) (err error) {
	f.opts.Disk.MaxBytes, err = humanize.ParseBytes(size)
	f.opts.Disk.NoSpill = f.opts.Disk.MaxBytes == 0
	return err
}

// printNotice prints a message of a running check.
func (a *app) printNotice(message string) { _, _ = fmt.Fprintln(a.status, "note:", message) }
