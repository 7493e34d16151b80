package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"bmc/bmc"
	"bmc/models"
)

// benchCase is a line of a cases.jsonl file. Its paths are relative to that file.
type benchCase struct {
	Name, Spec, Config string
	K                  int
	Set                []string // NAME=EXPR
	// Verdict is the expected verdict, or empty if it is unknown.
	Verdict bmc.Verdict
	// Complete is true if every reachable state is within K steps.
	Complete bool
	// Liveness is true if the config has liveness properties, which neither bmc nor TLC checks here.
	Liveness bool
	Prove    bool
}

func selectCases(o options, tempDirectory string) (cases []benchCase, err error) {
	if len(o.files) == 0 || o.series {
		dir := filepath.Join(tempDirectory, "models")
		if err := os.CopyFS(dir, models.FS); err != nil {
			return nil, err
		}
		cases = listBuiltInCases(dir)
		if o.series {
			cases = listSeriesCases(dir)
		}
	}
	for _, file := range o.files {
		fileCases, err := readCases(file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		cases = append(cases, fileCases...)
	}
	cases = slices.DeleteFunc(cases, func(c benchCase) bool { return !o.only.MatchString(c.Name) })
	if len(cases) == 0 {
		return nil, errors.New("no case matches")
	}
	return cases, nil
}

func readCases(file string) (cases []benchCase, err error) {
	// The path must be absolute, because TLC runs in another directory.
	file, err = filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	for lines := json.NewDecoder(f); lines.More(); {
		var c benchCase
		if err := lines.Decode(&c); err != nil {
			return nil, fmt.Errorf("case %d: %w", len(cases)+1, err)
		}
		// A bounded TLC does not expand the last level, where it would find the deadlock or complete the search.
		if c.Complete || c.Verdict == bmc.Deadlock {
			c.K++
		}
		cases = append(cases, c.resolvePaths(filepath.Dir(file)))
	}
	return cases, nil
}

func (c benchCase) formatBound() string {
	if c.Prove {
		return "all"
	}
	return strconv.Itoa(c.K)
}

func (c benchCase) resolvePaths(dir string) benchCase {
	c.Spec, c.Config = filepath.Join(dir, c.Spec), filepath.Join(dir, c.Config)
	return c
}

func newModelCase(m models.Model, dir string, k int) benchCase {
	return benchCase{Name: m.Name, Spec: m.Spec, Config: m.Config, K: k}.resolvePaths(dir)
}

func listBuiltInCases(dir string) (cases []benchCase) {
	for _, m := range models.All() {
		c := newModelCase(m, dir, 25) // deeper than every counterexample
		switch m.Name {
		case "fencing":
			c.K = 18
		case "all-fixes":
			c.Prove = true
		}
		cases = append(cases, c)
	}
	return cases
}

func listSeriesCases(dir string) (cases []benchCase) {
	m, _ := models.Find("session-holdings")
	for _, docs := range []int{2, 4, 6, 10, 14, 20} {
		c := newModelCase(m, dir, 6)
		c.Set = []string{fmt.Sprintf("MaxDocs=%d", docs)}
		c.Name += " " + c.Set[0]
		cases = append(cases, c)
	}
	return cases
}
