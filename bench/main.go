// Command bench times bmc and TLC as whole processes, and prints a Markdown table.
//
//	go run ./bench [flags] [cases.jsonl ...]
//
// With no files it runs the built-in models. TLC is the jar that TLA2TOOLS_JAR names.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"time"

	"bmc/bmc"
)

type options struct {
	bmc, jar, cacheFile string
	engines             []string
	only                *regexp.Regexp
	timeout             time.Duration
	workers             int
	large, series       bool
	files               []string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, parseFlags(), os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseFlags() options {
	o := options{jar: os.Getenv("TLA2TOOLS_JAR"), only: regexp.MustCompile("")}
	flag.StringVar(&o.bmc, "bmc", "bin/bmc", "the `program` to measure")
	engines := flag.String("engines", "auto", "the engines to measure, separated by commas")
	flag.Func("only", "run the cases whose names match this `regexp`", func(text string) (err error) {
		o.only, err = regexp.Compile(text)
		return err
	})
	flag.DurationVar(&o.timeout, "timeout", time.Minute, "stop a run after this long, and count it as this long")
	flag.IntVar(&o.workers, "workers", 2, "the number of workers of both bmc and TLC")
	flag.BoolVar(&o.large, "large", false, "raise k until TLC needs a sixth of the timeout, and skip the cases where it never does")
	flag.BoolVar(&o.series, "series", false, "run a built-in model as one of its constants grows tenfold")
	flag.StringVar(&o.cacheFile, "tlc-times", "", "keep TLC's results in this `file`, and reuse those that it holds")
	flag.Parse()
	o.engines, o.files = strings.Split(*engines, ","), flag.Args()
	return o
}

func run(ctx context.Context, o options, out io.Writer) (err error) {
	tempDirectory, err := os.MkdirTemp("", "bmc-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(tempDirectory)) }()
	cases, err := selectCases(o, tempDirectory)
	if err != nil {
		return err
	}
	runner, err := newTLCRunner(o, tempDirectory)
	if err != nil {
		return err
	}
	t := newTable(out, o.engines)
	for _, c := range cases {
		err = benchmarkCase(ctx, o, runner, c, t)
		if err != nil {
			err = fmt.Errorf("%s: %w", c.Name, err)
			break
		}
	}
	return errors.Join(err, t.writeSummary())
}

func benchmarkCase(ctx context.Context, o options, runner *tlcRunner, c benchCase, t *table) (err error) {
	r := row{benchCase: c}
	if o.large {
		var ok bool
		r.benchCase, r.tlc, ok, err = raiseBound(c, o.timeout/6, func(c benchCase) (result, error) { return runner.measure(ctx, c) })
		if !ok {
			return err
		}
	} else {
		r.tlc, err = runner.measure(ctx, c)
		if err != nil {
			return err
		}
	}
	if r.tlc.Verdict == bmc.Error && r.Verdict != bmc.Error && r.Verdict != "" {
		r.tlc.Verdict = bmc.Unknown // TLC cannot run this case, as with a choice from Nat
	}
	for _, engine := range o.engines {
		actual, err := measureBMC(ctx, o, r.benchCase, engine)
		if err != nil {
			return err
		}
		r.engines = append(r.engines, actual)
	}
	t.addRow(r)
	return nil
}
