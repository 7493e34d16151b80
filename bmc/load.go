package bmc

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bmc/engine"
	"bmc/models"
	"bmc/tla"
	"bmc/tla/modules"
	"bmc/tla/pluscal"
	"bmc/tla/source"
)

// Load reads the spec and the config that opts names, for CheckModel. NewErrorResult converts its error to a Result.
func Load(ctx context.Context, opts Options) (*tla.Spec, error) {
	ctx, _, release := opts.withDefaults().withLimits(ctx)
	defer release()
	return loadSpec(ctx, opts)
}

func loadSpec(ctx context.Context, opts Options) (*tla.Spec, error) {
	spec, err := readWith(ctx, opts, tla.Load)
	if opts.OnInputs != nil {
		opts.OnInputs(GetInputs(spec, err), err)
	}
	if opts.OnLoad == nil {
		return spec, err
	}
	if err := opts.OnLoad(append(ListNamedInputs(opts), GetInputs(spec, err).Files...)); err != nil {
		return nil, &UsageError{err}
	}
	return spec, err
}

// ListNamedInputs returns the paths of the spec, the config and the libraries of opts. They need not exist.
func ListNamedInputs(opts Options) []string {
	resolved := ResolvePaths(opts)
	return append([]string{resolved.Spec, resolved.Config}, opts.Lib...)
}

// GetInputs returns the files on which a call of Load depended, given its results.
func GetInputs(spec *tla.Spec, err error) modules.Inputs {
	if specErr, ok := errors.AsType[*tla.SpecError](err); ok {
		return specErr.Inputs
	}
	if configErr, ok := errors.AsType[*tla.ConfigError](err); ok {
		return configErr.Inputs
	}
	if err != nil {
		return modules.Inputs{}
	}
	return spec.Inputs
}

// Bind reads the spec that opts names, without a config, and resolves its names.
func Bind(ctx context.Context, opts Options) (*tla.Scope, error) {
	ctx, _, release := opts.withDefaults().withLimits(ctx)
	defer release()
	return readWith(ctx, opts, func(ctx context.Context, specPath string, loadOptions tla.Options) (*tla.Scope, error) {
		parsed, err := tla.Parse(ctx, specPath, loadOptions.Sources)
		if err != nil {
			return nil, err
		}
		return parsed.Bind(ctx)
	})
}

// readWith calls load with the paths and the options that opts selects.
func readWith[Loaded any](ctx context.Context, opts Options, load func(context.Context, string, tla.Options) (*Loaded, error)) (*Loaded, error) {
	if opts.Spec == "" {
		return nil, NewUsageError("name a spec or a built-in model")
	}
	if filepath.Ext(opts.Spec) == ".cfg" {
		return nil, NewUsageError("%s is a config: name its spec, and give the config after -c", opts.Spec)
	}
	resolved := ResolvePaths(opts)
	if resolved.FS == nil && filepath.Ext(opts.Spec) == "" && !isFile(resolved.Spec) {
		return nil, NewUsageError("%s is not a spec, a built-in model or a command: see `bmc models` and `bmc --help`", opts.Spec)
	}
	return engine.RecoverPanic(func() (*Loaded, error) {
		loadOptions := tla.Options{
			FS: resolved.FS, Lib: opts.Lib, FirstDirectory: resolved.FirstModuleDirectory(), PlusCal: pluscal.Mode(opts.PlusCal),
			Config: resolved.Config, Overrides: newFlagFiles("--set", opts.Set), Invariants: newFlagFiles("--inv", opts.Invariants),
			ExtraInvariants: newFlagFiles("-inv", opts.ExtraInvariants), ExtraPostconditions: newFlagFiles("-postCondition", opts.ExtraPostconditions),
			ExtraModules: opts.ExtraModules, IgnoreJavaOverrides: opts.IgnoreJavaOverrides, Host: opts.GetHostOptions(),
		}
		loaded, err := load(ctx, resolved.Spec, loadOptions)
		for _, sourceErr := range source.ListErrors(err) {
			addFlagHint(sourceErr)
		}
		return loaded, err
	})
}

// newFlagFiles returns a file for each value of a flag, so that an error can point into the value.
func newFlagFiles(flag string, values []string) (files []*source.File) {
	for _, text := range values {
		files = append(files, &source.File{Name: flag, Text: text})
	}
	return files
}

// addFlagHint extends the hint of a loading error that a flag can also fix.
func addFlagHint(sourceErr *source.Error) {
	switch sourceErr.Code {
	case source.ModuleNotFound:
		sourceErr.Hint += ", or name its directory or jar with -I"
	case source.ConstantWithoutValue:
		sourceErr.Hint += ", or pass --set " + sourceErr.Span.Text() + "=..."
	case source.PlusCalConflict:
		sourceErr.Hint += ", or choose with --pluscal algorithm or --pluscal translation"
	case source.ExpressionInConfig:
		sourceErr.Hint += ", or use --set"
	}
}

// FirstModuleDirectory is the directory that is searched for modules before the spec's own, or "" if there is none.
func (o Options) FirstModuleDirectory() string {
	if o.TLCSearchOrder && o.FS == nil && !filepath.IsAbs(o.Spec) {
		return "."
	}
	return ""
}

// findConfig returns the path at which TLC finds opts.Config, or opts.Config itself if TLC finds none.
func findConfig(opts Options) string {
	if filepath.IsAbs(opts.Config) {
		return opts.Config
	}
	for _, directory := range slices.Concat([]string{opts.FirstModuleDirectory(), filepath.Dir(opts.Spec)}, opts.Lib) {
		if path := filepath.Join(directory, opts.Config); directory != "" && isFile(path) {
			return path
		}
	}
	return opts.Config
}

// ResolvePaths returns opts with the full paths of the spec and the config, and the FS of a built-in model. The .tla
// extension is optional. A spec on disk takes precedence over a built-in model of the same name.
func ResolvePaths(opts Options) Options {
	model, builtIn := models.Find(opts.Spec)
	if filepath.Ext(opts.Spec) == "" {
		opts.Spec += ".tla"
	}
	if builtIn && opts.FS == nil && !isFile(opts.Spec) {
		opts.FS = configOverlayFS{models.FS, opts.Config}
		opts.Spec, opts.Config = model.Spec, cmp.Or(opts.Config, model.Config)
	}
	if opts.TLCSearchOrder && opts.FS == nil && opts.Config != "" {
		opts.Config = findConfig(opts)
	}
	opts.Config = cmp.Or(opts.Config, strings.TrimSuffix(opts.Spec, ".tla")+".cfg")
	return opts
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// configOverlayFS adds a config on disk to the built-in files.
type configOverlayFS struct {
	fs.FS
	config string
}

func (w configOverlayFS) Open(name string) (fs.File, error) {
	if name == w.config {
		return os.Open(name)
	}
	return w.FS.Open(name)
}
