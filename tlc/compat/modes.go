package compat

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"bmc/bmc"
	"bmc/internal/lazyregexp"
)

// This file has the flags that select a kind of run, add checks, or ask for files.

// GraphDump is the request of -dump.
type GraphDump struct {
	Path                   string
	IsDOT, HasActionLabels bool
}

func listModeFlags() []flag {
	return []flag{
		{"-depth", 1, setDepth}, {"-seed", 1, setSeed}, {"--seed", 1, setSeed},
		{"-inv", 1, addInvariant}, {"-invlevel", 1, addLevelInvariant}, {"-postCondition", 1, addPostcondition},
		{"-loadTrace", 2, setLoadedTrace},
		{"-continue", 0, func(r *Request, _ []string) error { r.Check.Continue = true; return nil }},
		{"-difftrace", 0, func(r *Request, _ []string) error { r.Style.ShowsChangesOnly = true; return nil }},
		{"-tool", 0, func(r *Request, _ []string) error { r.Style.HasMarkers = true; return nil }},
		{"--allow-write", 1, func(r *Request, a []string) error { r.Check.AllowWrite = append(r.Check.AllowWrite, a[0]); return nil }},
		{"--allow-exec", 0, func(r *Request, _ []string) error { r.Check.AllowExec = true; return nil }},
		{"--ignore-java-overrides", 0, func(r *Request, _ []string) error { r.Check.IgnoreJavaOverrides = true; return nil }},
		{"-debug", 0, nil}, {"-view", 0, nil}, {"-teSpecOutDir", 1, nil}, {"-suppressMessages", 1, nil},
	}
}

// parseVariadicFlag parses a flag whose first argument is optional. argCount is zero if args[0] is not one.
func (r *Request) parseVariadicFlag(args []string) (argCount int, err error) {
	switch strings.ToLower(args[0]) {
	case "-simulate", "-generate":
		r.Check.Simulation = &bmc.Simulation{}
		if len(args) == 1 || !strings.Contains(args[1], "=") || strings.HasPrefix(args[1], "-") {
			return 1, nil
		}
		return 2, r.parseSimulationOptions(args[1])
	case "-dump":
		return r.parseDump(args[1:])
	}
	return 0, nil
}

func (r *Request) parseSimulationOptions(options string) error {
	for option := range strings.SplitSeq(options, ",") {
		switch name, text, _ := strings.Cut(option, "="); name {
		case "num":
			count, err := strconv.ParseUint(text, 10, 48) // leaves room to multiply it by the number of workers
			if err != nil || count == 0 {
				return fmt.Errorf("-simulate %s: expected a positive number", option)
			}
			r.Check.Simulation.Runs = int64(count)
		case "stats", "sched": // these only tune TLC's simulator
		default:
			return fmt.Errorf("-simulate %s is not supported", option)
		}
	}
	return nil
}

func (r *Request) parseDump(args []string) (argCount int, err error) {
	switch {
	case len(args) == 0:
		return 0, errors.New("-dump requires an argument")
	case strings.HasPrefix(args[0], "class,"):
		return 0, errors.New("-dump class is not supported, because Java cannot be run")
	}
	r.Check.KeepGraph = true
	if format := strings.ToLower(args[0]); len(args) > 1 && (format == "dot" || strings.HasPrefix(format, "dot,")) {
		r.GraphDump = GraphDump{strings.TrimSuffix(args[1], ".dot") + ".dot", true, strings.Contains(format, "actionlabels")}
		return 3, nil
	}
	r.GraphDump = GraphDump{Path: strings.TrimSuffix(args[0], ".dump") + ".dump"}
	return 2, nil
}

// completeSimulation applies the flags that may precede or follow -simulate.
func (r *Request) completeSimulation() error {
	simulation := r.Check.Simulation
	if simulation == nil {
		return nil
	}
	if r.Check.Continue || r.Check.KeepGraph || r.LoadedTrace != "" {
		return errors.New("-simulate cannot be combined with -continue, -dump or -loadTrace")
	}
	r.Check.Bound = bmc.Steps(cmp.Or(r.simulationSteps, bmc.DefaultSimulationSteps))
	if r.hasWorkersFlag { // num counts the behaviors of each worker, and TLC's default is one worker
		simulation.Runs *= int64(r.Check.WorkerCount())
	}
	return nil
}

// setDepth reads -1, which is no limit in TLC, as the largest bound.
func setDepth(r *Request, args []string) (err error) {
	r.simulationSteps = bmc.MaxSteps
	if args[0] != "-1" {
		r.simulationSteps, err = parsePositiveInt(args[0])
	}
	return err
}

func setSeed(r *Request, args []string) (err error) {
	r.Check.Seed, err = strconv.ParseInt(args[0], 10, 64)
	if err != nil {
		return errors.New("expected a 64-bit integer")
	}
	return nil
}

var instancePattern = lazyregexp.New(`\bINSTANCE\s+(\w+)`)

func addInvariant(r *Request, args []string) error {
	r.Check.ExtraInvariants = append(r.Check.ExtraInvariants, args[0])
	for _, match := range instancePattern().FindAllStringSubmatch(args[0], -1) {
		r.Check.ExtraModules = append(r.Check.ExtraModules, match[1])
	}
	return nil
}

func addLevelInvariant(r *Request, args []string) error {
	level, err := parsePositiveInt(args[0])
	return errors.Join(err, addInvariant(r, []string{fmt.Sprintf(`TLCGet("level") < %d`, level)}))
}

var qualifiedNamePattern = lazyregexp.New(`^(\w+)!\w+$`)

func addPostcondition(r *Request, args []string) error {
	match := qualifiedNamePattern().FindStringSubmatch(args[0])
	if match == nil {
		return errors.New("expected Module!Operator")
	}
	r.Check.ExtraModules = append(r.Check.ExtraModules, match[1])
	r.Check.ExtraPostconditions = append(r.Check.ExtraPostconditions, fmt.Sprintf("LET %s == INSTANCE %[1]s IN %s", match[1], args[0]))
	return nil
}

func setLoadedTrace(r *Request, args []string) error {
	r.LoadedTrace = args[1]
	if !strings.EqualFold(args[0], "json") {
		return errors.New("the only format is json")
	}
	return nil
}
