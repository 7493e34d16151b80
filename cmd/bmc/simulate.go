package main

import (
	"time"

	"github.com/spf13/cobra"

	"bmc/bmc"
)

// defaultSimulationTime is the timeout of a simulation that has neither --runs nor --timeout.
const defaultSimulationTime = 10 * time.Second

func (a *app) newSimulateCommand() *cobra.Command {
	var flags checkFlags
	var simulation bmc.Simulation
	cmd := &cobra.Command{
		Use:   "simulate (SPEC.tla | MODEL)",
		Short: "Check random behaviours, when there are too many to check them all",
		Long: `Check random behaviours of at most k steps until one fails, or until --runs or --timeout is reached.
With neither flag, the simulation runs for ten seconds. A counterexample is shortened, but may not be a shortest one.
If nothing fails the verdict is "sampled", which proves nothing. The printed seed repeats the same behaviours.`,
		Example: formatExamples(
			"bmc simulate fencing",
			"bmc simulate Raft.tla -k 500 --timeout 10m",
			"bmc simulate Raft.tla --runs 100000 --seed 42"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if simulation.Runs == 0 && !cmd.Flags().Changed("timeout") {
				flags.opts.Timeout = defaultSimulationTime
			}
			if !cmd.Flags().Changed("seed") {
				flags.opts.Seed = bmc.NewSeed()
			}
			flags.opts.Simulation = &simulation
			return a.runCheck(cmd.Context(), a.buildOptions(&flags, args[0]), false)
		},
	}
	flags.addSpec(cmd)
	flags.addLimits(cmd)
	flags.addPermissions(cmd)
	a.addTraceFlags(cmd)
	a.paths.addResultFlags(cmd)
	cmd.Flags().IntVarP(&flags.depth, "depth", "k", bmc.DefaultSimulationSteps, "end each behaviour after `N` steps")
	cmd.Flags().Int64Var(&simulation.Runs, "runs", 0, "stop after `N` behaviours")
	cmd.Flags().Lookup("seed").Usage = "the `NUMBER` that determines the random choices (default: a new one)"
	cmd.Flags().Lookup("timeout").Usage = "stop after `TIME`, such as 30s"
	hideFlags(cmd, "solver")
	return cmd
}

// addPermissions adds the flags that let a spec change the machine, for a command that evaluates it only once.
func (f *checkFlags) addPermissions(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.opts.AllowWrite, "allow-write", nil, "let the spec write files below `DIR`; repeatable")
	cmd.Flags().BoolVar(&f.opts.AllowExec, "allow-exec", false, "let the spec run commands, with all your permissions")
	cobra.CheckErr(cmd.MarkFlagDirname("allow-write"))
}
