// Package compat replaces TLC in a script: it accepts TLC's flags and returns the result that TLC would return.
package compat

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"bmc/bmc"
	"bmc/tla/source"
)

// Request is a parsed TLC command line.
type Request struct {
	Check      bmc.Options
	Coverage   bool
	NoWarnings bool
	// DumpFile is where -dumpTrace saves a counterexample.
	DumpFile string
	// LoadedTrace is the file of -loadTrace.
	LoadedTrace string
	GraphDump   GraphDump
	Style       Style
	Help        bool
	// Warnings lists the requested files that are not written.
	Warnings []*source.Error

	simulationSteps int
	hasWorkersFlag  bool
}

// flag is a flag with arity arguments. A flag whose apply is nil only affects TLC's implementation, and is ignored.
type flag struct {
	name  string
	arity int
	apply func(r *Request, args []string) error
}

func listSupportedFlags() []flag {
	help := func(r *Request, _ []string) error { r.Help = true; return nil }
	return append(listModeFlags(), []flag{
		{"-config", 1, func(r *Request, a []string) error { r.Check.Config = addConfigExtension(a[0]); return nil }},
		{"-deadlock", 0, func(r *Request, _ []string) error { r.Check.NoDeadlock = true; return nil }},
		{"-nowarning", 0, func(r *Request, _ []string) error { r.NoWarnings = true; return nil }},
		{"-coverage", 1, func(r *Request, a []string) error { r.Coverage = true; _, err := strconv.Atoi(a[0]); return err }},
		{"-workers", 1, setWorkers}, {"-dfid", 1, setLevels}, {"-dumpTrace", 2, setDump},
		{"-help", 0, help}, {"-h", 0, help}, {"--help", 0, help},
		{"--lib", 1, func(r *Request, a []string) error { r.Check.Lib = append(r.Check.Lib, a[0]); return nil }},
		{"--timeout", 1, func(r *Request, a []string) (err error) { r.Check.Timeout, err = time.ParseDuration(a[0]); return err }},
		{"-metadir", 1, func(r *Request, a []string) error { r.Check.Disk.SpillDirectory = a[0]; return nil }},
		{"-checkpoint", 1, setCheckpointInterval}, {"-recover", 1, setRecoveredDirectory},
		{"-cleanup", 0, nil}, {"-modelcheck", 0, nil}, {"-gzip", 0, nil},
		{"-fp", 1, nil}, {"-fpmem", 1, nil}, {"-fpbits", 1, nil}, {"-lncheck", 1, nil}, {"-maxSetSize", 1, nil},
		{"-terse", 0, nil}, {"-aril", 1, nil},
		{"-noGenerateSpecTE", 0, nil}, {"-noTE", 0, nil}, {"-noGenerateSpecTEBin", 0, nil}, {"-noTEBin", 0, nil},
	}...)
}

func listUnsupportedFlags() []string {
	return strings.Fields("-debugger -userFile -generateSpecTE -messagesAsErrors")
}

// IsFlag reports whether arg is one of TLC's flags of more than one letter.
func IsFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return len(name) > 2 && name[1] != '-' &&
		(slices.Contains(append(listUnsupportedFlags(), "-simulate", "-generate", "-dump"), name) || slices.ContainsFunc(listSupportedFlags(), func(f flag) bool { return f.name == name }))
}

// ParseArgs reads a TLC command line. Without -dfid there is no bound.
func ParseArgs(args []string) (Request, error) {
	r := Request{Check: bmc.Options{Bound: bmc.Unbounded(), TLCSearchOrder: true, TrustConfig: true, CountStates: true, PlusCal: "translation"}}
	r.Check.Seed, r.Check.Properties, r.Check.MatchTLC = bmc.NewSeed(), map[string]string{}, true
	for len(args) > 0 {
		argCount, err := r.parseFlag(args)
		if err != nil {
			return r, err
		}
		args = args[argCount:]
	}
	if err := r.completeSimulation(); err != nil {
		return r, err
	}
	return r, r.Check.Validate()
}

func (r *Request) parseFlag(args []string) (argCount int, err error) {
	if argCount, err := r.parseVariadicFlag(args); argCount > 0 || err != nil {
		return argCount, err
	}
	flags, arg := listSupportedFlags(), args[0]
	switch i := slices.IndexFunc(flags, func(f flag) bool { return strings.EqualFold(f.name, arg) }); {
	case i >= 0 && len(args) <= flags[i].arity:
		return 0, fmt.Errorf("%s requires an argument", arg)
	case i >= 0:
		argCount = 1 + flags[i].arity
		if apply := flags[i].apply; apply != nil {
			if err := apply(r, args[1:argCount]); err != nil {
				return 0, fmt.Errorf("%s: %w", strings.Join(args[:argCount], " "), err)
			}
		}
		return argCount, nil
	case slices.ContainsFunc(listUnsupportedFlags(), func(name string) bool { return strings.EqualFold(name, arg) }):
		return 0, fmt.Errorf("TLC's %s is not supported, and ignoring it would change what the run means", arg)
	}
	if argCount, err := r.parseJavaOption(args); argCount > 0 || err != nil {
		return argCount, err
	}
	switch {
	case strings.HasPrefix(arg, "-"):
		return 0, fmt.Errorf("%s is not a TLC flag", arg)
	case r.Check.Spec != "":
		return 0, fmt.Errorf("expected one spec, got %s and %s", r.Check.Spec, arg)
	}
	r.Check.Spec = arg
	return 1, nil
}

func setWorkers(r *Request, args []string) (err error) {
	r.hasWorkersFlag = true
	if !strings.EqualFold(args[0], "auto") {
		r.Check.Workers, err = parsePositiveInt(args[0])
	}
	return err
}

// setLevels converts from TLC's count of states to steps.
func setLevels(r *Request, args []string) error {
	states, err := parsePositiveInt(args[0])
	r.Check.Bound = bmc.Steps(states - 1)
	return err
}

func setDump(r *Request, args []string) error {
	switch strings.ToLower(args[0]) {
	case "json":
		r.DumpFile = args[1]
	case "tlc": // editors always ask for it, and only TLC reads it
		r.Warnings = append(r.Warnings, source.Errorf(source.Span{}, "%s is not written: the only format of -dumpTrace is json", args[1]))
	default:
		return errors.New("the only format is json")
	}
	return nil
}

func parsePositiveInt(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, errors.New("expected a positive number")
	}
	return n, nil
}

// addConfigExtension appends .cfg, which is optional in TLC. A .tla path is unchanged, since a spec may embed its
// config.
func addConfigExtension(path string) string {
	if filepath.Ext(path) == ".tla" {
		return path
	}
	return strings.TrimSuffix(path, ".cfg") + ".cfg"
}
