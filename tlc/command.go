package tlc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bmc/bmc"
)

// wrapperModule is the root module given to TLC. It extends the spec with the bound and the overrides.
const wrapperModule = "BmcCheck"

// Command returns the command that runs the TLC in jar on the check that opts describes. It writes the input files
// into dir, which must be an empty directory.
//
// A bound of k steps becomes the constraint TLCGet("level") <= k. TLC then checks invariants for exactly k steps, but
// counts and checks for deadlock only the states within k-1 steps. With several workers its levels are approximate.
func Command(ctx context.Context, jar, dir string, opts bmc.Options) (*exec.Cmd, error) {
	if err := CheckRunnable(jar, opts); err != nil {
		return nil, err
	}
	opts = bmc.ResolvePaths(opts)
	var library []string
	if first := opts.FirstModuleDirectory(); first != "" {
		library = append(library, first)
	}
	opts, err := copyToDisk(opts, filepath.Join(dir, "spec"))
	if err != nil {
		return nil, err
	}
	if err := writeWrapper(dir, opts); err != nil {
		return nil, err
	}
	library = slices.Concat(library, []string{filepath.Dir(opts.Spec)}, opts.Lib)
	// TLC supports action composition only with the cdot property.
	args := []string{"-XX:+UseParallelGC", "-Dtlc2.tool.impl.Tool.cdot=true",
		"-DTLA-Library=" + strings.Join(library, string(os.PathListSeparator)),
		"-cp", jar, "tlc2.TLC", "-workers", strconv.Itoa(opts.WorkerCount()), "-metadir", filepath.Join(dir, "states"), "-noGenerateSpecTE"}
	if opts.NoDeadlock {
		args = append(args, "-deadlock")
	}
	return exec.CommandContext(ctx, "java", append(args, filepath.Join(dir, wrapperModule+".tla"))...), nil
}

// CheckRunnable returns an error if TLC cannot run the check that opts describes.
func CheckRunnable(jar string, opts bmc.Options) error {
	if len(opts.Invariants) > 0 || opts.SafetyOnly {
		return bmc.NewUsageError("TLC has no equivalent of --inv or --safety-only: use a config that lists only what to check")
	}
	_, jarErr := os.Stat(jar)
	_, javaErr := exec.LookPath("java")
	if err := cmp.Or(jarErr, javaErr); err != nil {
		return bmc.NewUsageError("cannot run TLC: %w", err)
	}
	return nil
}

// copyToDisk copies the spec and config in opts.FS, if it is set, to dir.
func copyToDisk(opts bmc.Options, dir string) (bmc.Options, error) {
	if opts.FS == nil {
		return opts, nil
	}
	config, err := fs.ReadFile(opts.FS, opts.Config)
	if err != nil {
		return opts, err
	}
	opts.Spec, opts.Config = filepath.Join(dir, opts.Spec), dir+".cfg"
	return opts, errors.Join(os.CopyFS(dir, opts.FS), os.WriteFile(opts.Config, config, 0o600))
}

func writeWrapper(dir string, opts bmc.Options) error {
	original, err := os.ReadFile(opts.Config)
	if err != nil {
		return err
	}
	spec, err := os.ReadFile(opts.Spec)
	if err != nil {
		return err
	}
	k, bounded := opts.Bound.Steps()
	// TLC treats a byte order mark as the end of the file.
	var config strings.Builder
	config.WriteString(strings.TrimPrefix(string(original), "\ufeff") + "\n")
	if bounded {
		config.WriteString("CONSTRAINT BmcWithinBound\n")
	}
	body := "EXTENDS " + strings.TrimSuffix(filepath.Base(opts.Spec), ".tla") + ", BmcBound\n"
	for i, override := range opts.Set {
		name, expr, _ := strings.Cut(override, "=")
		body += fmt.Sprintf("BmcOverride%d == %s\n", i, expr)
		fmt.Fprintf(&config, "CONSTANT %s <- BmcOverride%d\n", name, i)
	}
	// The bound has a module of its own so that the standard modules' names cannot clash with the spec's.
	bound := fmt.Sprintf("LOCAL INSTANCE Naturals\nLOCAL INSTANCE TLC\nBmcWithinBound == TLCGet(\"level\") <= %d\n", k)
	// The spec's text follows the wrapper, since TLC looks for further modules only in the file that it is given.
	// The copy of the spec takes precedence over a module of the same name in the working directory.
	return errors.Join(os.WriteFile(filepath.Join(dir, filepath.Base(opts.Spec)), spec, 0o600),
		writeModule(dir, wrapperModule, body, spec), writeModule(dir, "BmcBound", bound, nil),
		os.WriteFile(filepath.Join(dir, wrapperModule+".cfg"), []byte(config.String()), 0o600))
}

func writeModule(dir, name, body string, suffix []byte) error {
	return os.WriteFile(filepath.Join(dir, name+".tla"), fmt.Appendf(nil, "---- MODULE %s ----\n%s====\n%s", name, body, suffix), 0o600)
}

// Run checks with TLC as Command describes, and reads its output.
func Run(ctx context.Context, jar string, opts bmc.Options) (log *Log, err error) {
	dir, err := os.MkdirTemp("", "bmc-tlc-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	cmd, err := Command(ctx, jar, dir, opts)
	if err != nil {
		return nil, err
	}
	output, exit := cmd.CombinedOutput() // a violation also has a nonzero exit status, so the verdict comes from the output
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	log, err = ParseLog(string(output))
	if err != nil || log.Workers == 0 {
		return nil, fmt.Errorf("TLC did not run (%v): %.300s", exit, output)
	}
	return log, nil
}
