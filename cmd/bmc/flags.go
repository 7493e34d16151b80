package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bmc/bmc"
)

// checkFlags holds the flags shared by the commands that check a spec. Each command adds the groups that it needs.
type checkFlags struct {
	opts  bmc.Options
	depth int
}

// newFlagsWithTimeout sets a default timeout, for a command that runs many checks, some of which may not terminate.
func newFlagsWithTimeout(timeout time.Duration) checkFlags {
	return checkFlags{opts: bmc.Options{Timeout: timeout}}
}

// addSpec makes cmd take one spec, and the flags that say how to load it.
func (f *checkFlags) addSpec(cmd *cobra.Command) {
	cmd.Args = requireOneSpec
	cmd.ValidArgsFunction = completeSpec
	flags := cmd.Flags()
	flags.StringVarP(&f.opts.Config, "config", "c", "", "the TLC configuration `FILE` (default: the spec's name with .cfg)")
	flags.StringArrayVar(&f.opts.Set, "set", nil, "override a constant, as `NAME=EXPR`; repeatable")
	flags.StringArrayVar(&f.opts.Invariants, "inv", nil, "check `EXPR`, an invariant's name or a state predicate, instead of the config's invariants and properties; repeatable")
	flags.StringArrayVarP(&f.opts.Lib, "lib", "I", nil, "also look for modules in `DIR`; repeatable")
	flags.BoolVar(&f.opts.NoDeadlock, "no-deadlock", false, "do not report states that have no successor")
	flags.BoolVar(&f.opts.SafetyOnly, "safety-only", false, "check only the safety part of each PROPERTY")
	flags.Int64Var(&f.opts.Seed, "seed", 0, "the `NUMBER` that determines the spec's random choices")
	flags.BoolVar(&f.opts.IgnoreJavaOverrides, "ignore-java-overrides", false, "use the TLA+ definitions of a module that a Java class overrides")
	addChoiceFlag(cmd, flags, &f.opts.PlusCal, "pluscal", "what to check if a PlusCal algorithm and its translation differ", bmc.PlusCalModes()...)
	cobra.CheckErr(cmd.MarkFlagFilename("config", "cfg"))
	cobra.CheckErr(cmd.MarkFlagDirname("lib"))
}

func (f *checkFlags) addDepth(cmd *cobra.Command) {
	cmd.Flags().IntVarP(&f.depth, "depth", "k", bmc.DefaultSteps, "check every behaviour of at most `N` steps")
}

func (f *checkFlags) addEngine(cmd *cobra.Command) {
	addChoiceFlag(cmd, cmd.Flags(), &f.opts.Engine, "engine", "the search method", bmc.Engines()...)
}

// addLimits adds the flags for the solver and the resource limits.
func (f *checkFlags) addLimits(cmd *cobra.Command) {
	flags := cmd.Flags()
	addChoiceFlag(cmd, flags, &f.opts.Solver, "solver", "the solver", bmc.Solvers()...)
	flags.IntVar(&f.opts.Workers, "workers", 0, "use `N` cores (default: all)")
	flags.DurationVar(&f.opts.Timeout, "timeout", f.opts.Timeout, "stop after `TIME`, such as 30s, and report the completed depth")
	flags.Func("memory", "use at most `SIZE` of memory, such as 4GiB (default: three quarters of the machine's)", func(size string) (err error) {
		f.opts.Memory, err = humanize.ParseBytes(size)
		return err
	})
	flags.Func("disk", "use at most `SIZE` of disk once the memory is full, or none for 0 (default: most of the free space)", f.setDiskLimit)
}

// addExplain adds the flags for the analysis of a trace.
func (f *checkFlags) addExplain(cmd *cobra.Command) {
	flags, explain := cmd.Flags(), &f.opts.Explain
	flags.StringSliceVar(&explain.Processes, "process", nil, "the action parameter `NAME` is the process that takes a step (default: inferred); repeatable")
	flags.StringSliceVar(&explain.Messages, "messages", nil, "`VAR` or VAR:FROM:TO holds messages, with their addresses in the fields FROM and TO (default: inferred); repeatable")
	flags.DurationVar(&explain.Timeout, "explain-timeout", 0, "spend up to `TIME` on the races of a counterexample, or on the fairness that it lacks")
}

// addAll adds every group, for a command that searches one spec to a depth.
func (f *checkFlags) addAll(cmd *cobra.Command) {
	f.addSpec(cmd)
	f.addDepth(cmd)
	f.addEngine(cmd)
	f.addLimits(cmd)
}

// addQuery is addAll for a command that checks its own formula instead of the config's invariants and properties.
func (f *checkFlags) addQuery(cmd *cobra.Command) {
	f.addAll(cmd)
	hideFlags(cmd, "inv", "no-deadlock", "safety-only")
}

// hideFlags omits the named flags, which have no effect on cmd, from its help.
func hideFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cobra.CheckErr(cmd.Flags().MarkHidden(name))
	}
}

// addLeadingArgument makes cmd take one argument before the spec. If extensions are given, it is completed as a file
// name.
func addLeadingArgument(cmd *cobra.Command, description string, extensions ...string) {
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) != 2 {
			return fmt.Errorf("expected %s and then a spec; see `%s --help`", description, cmd.CommandPath())
		}
		return nil
	}
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		switch {
		case len(args) > 0:
			return completeSpec(cmd, args[1:], prefix)
		case len(extensions) > 0:
			return extensions, cobra.ShellCompDirectiveFilterFileExt
		}
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
}

// buildOptions returns the options that f selects for spec.
func (a *app) buildOptions(f *checkFlags, spec string) bmc.Options {
	opts := f.opts
	opts.Spec, opts.Bound = spec, bmc.Steps(f.depth)
	return a.startRun(opts)
}

// startRun starts the timeout of the output, and returns opts with the callbacks that connect a check to the command.
func (a *app) startRun(opts bmc.Options) bmc.Options {
	a.limit.start(opts)
	opts.Output, opts.Progress, opts.OnLoad, opts.OnNotice = a.status, a.status.ShowProgress, a.checkOutputs, a.printNotice
	return opts
}

func (a *app) addTraceFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.wholeStates, "full", false, "show whole states in a trace, not just what changed")
}

// addOnlyFlag adds --only, which matches everything by default.
func addOnlyFlag(cmd *cobra.Command, usage string) *regexp.Regexp {
	pattern := regexp.MustCompile("")
	cmd.Flags().Func("only", usage, func(text string) error { return pattern.UnmarshalText([]byte(text)) })
	return pattern
}

func requireOneSpec(cmd *cobra.Command, args []string) error {
	switch len(args) {
	case 0:
		return fmt.Errorf("name a spec or a built-in model; see `%s --help`", cmd.CommandPath())
	case 1:
		return nil
	}
	if suggestions := cmd.SuggestionsFor(args[0]); len(suggestions) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %q?", args[0], suggestions[0])
	}
	return fmt.Errorf("expected one spec, got %s; a config goes after -c", strings.Join(args, " "))
}

func completeSpec(_ *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	names := slices.DeleteFunc(listModelNames(), func(name string) bool { return !strings.HasPrefix(name, prefix) })
	if prefix != "" && len(names) > 0 {
		return names, cobra.ShellCompDirectiveDefault
	}
	return []string{"tla"}, cobra.ShellCompDirectiveFilterFileExt
}

// choiceValue is a flag value that must be one of the allowed names.
type choiceValue struct {
	target  *string
	allowed []string
}

// addChoiceFlag adds a flag whose default is allowed[0].
func addChoiceFlag(cmd *cobra.Command, flags *pflag.FlagSet, target *string, name, usage string, allowed ...string) {
	*target = allowed[0]
	flags.Var(choiceValue{target, allowed}, name, usage+": "+strings.Join(allowed, ", "))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)))
}

func (c choiceValue) String() string { return *c.target }
func (c choiceValue) Type() string   { return "NAME" }

func (c choiceValue) Set(name string) error {
	if !slices.Contains(c.allowed, name) {
		return fmt.Errorf("choose from %s", strings.Join(c.allowed, ", "))
	}
	*c.target = name
	return nil
}
