package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bmc/bmc"
	"bmc/report"
	"bmc/tla/config"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
	"bmc/tlc"
)

// tlcRunner measures TLC, and caches the results.
type tlcRunner struct {
	options
	tempDirectory string
	cachedResults map[string]result
}

func newTLCRunner(o options, tempDirectory string) (*tlcRunner, error) {
	r := &tlcRunner{o, tempDirectory, map[string]result{}}
	content, err := os.ReadFile(o.cacheFile)
	if o.cacheFile == "" || errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err == nil {
		err = json.Unmarshal(content, &r.cachedResults)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.cacheFile, err)
	}
	return r, nil
}

func (r *tlcRunner) measure(ctx context.Context, c benchCase) (result, error) {
	key := fmt.Sprintf("%s, k = %s, %d workers, limit %v", c.Name, c.formatBound(), r.workers, r.timeout)
	if cached, ok := r.cachedResults[key]; ok {
		return cached, nil
	}
	if r.jar == "" {
		return result{}, errors.New("set TLA2TOOLS_JAR to the path of TLC's jar")
	}
	opts := bmc.Options{Spec: c.Spec, Config: c.Config, Set: c.Set, Workers: r.workers, Bound: bmc.Steps(c.K)}
	if c.Prove {
		opts.Bound = bmc.Unbounded()
	}
	if c.Liveness {
		opts.Config = filepath.Join(r.tempDirectory, "safety.cfg")
		if err := writeSafetyConfig(ctx, c, opts.Config); err != nil {
			return result{}, err
		}
	}
	actual, err := measureMedian(func() (result, error) { return r.runOnce(ctx, opts) })
	if err != nil {
		return actual, err
	}
	r.cachedResults[key] = actual
	return actual, r.save()
}

func (r *tlcRunner) runOnce(ctx context.Context, opts bmc.Options) (actual result, err error) {
	dir, err := os.MkdirTemp(r.tempDirectory, "tlc")
	if err != nil {
		return actual, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	cmd, err := tlc.Command(ctx, r.jar, dir, opts)
	if err != nil {
		return actual, err
	}
	actual, output, err := timeProcess(ctx, r.timeout, dir, cmd.Args)
	if err != nil || actual.Verdict == timedOut {
		return actual, err
	}
	actual.Verdict = bmc.Unknown
	if log, err := tlc.ParseLog(string(output)); err == nil {
		actual.Verdict, actual.States = log.Verdict, log.Distinct
	}
	return actual, nil
}

func (r *tlcRunner) save() error {
	if r.cacheFile == "" {
		return nil
	}
	return report.WriteFile(r.cacheFile, func(w io.Writer) error { return json.NewEncoder(w).Encode(r.cachedResults) })
}

// writeSafetyConfig copies the case's config without the properties that have a liveness part.
func writeSafetyConfig(ctx context.Context, c benchCase, path string) error {
	spec, err := bmc.Load(ctx, bmc.Options{Spec: c.Spec, Config: c.Config, Set: c.Set})
	if err != nil {
		return err
	}
	text, err := os.ReadFile(c.Config)
	if err != nil {
		return err
	}
	parsed, err := config.Parse(&source.File{Name: c.Config, Text: string(text)}, value.NewStore())
	if err != nil {
		return err
	}
	for _, name := range parsed.Properties {
		if slices.ContainsFunc(spec.Model.Liveness, func(f ir.Formula) bool { return f.Name == name.Text }) {
			copy(text[name.Span.Start:], strings.Repeat(" ", len(name.Span.Text())))
		}
	}
	return os.WriteFile(path, text, 0o600)
}
