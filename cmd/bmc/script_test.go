package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"bmc/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"bmc": main})
}

// TestScripts runs each script in a new directory that also holds the files of testdata/specs.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:       "../../testdata/script",
		Setup:     func(env *testscript.Env) error { return os.CopyFS(env.WorkDir, os.DirFS("../../testdata/specs")) },
		Cmds:      newScriptCommands(),
		Condition: evaluateCondition,
		Deadline:  time.Now().Add(5 * time.Minute),
	})
}

// evaluateCondition evaluates the condition [has:NAME]. Unlike [exec:NAME], it fails in CI if the program is missing.
// It also evaluates [race], which is true under the race detector.
func evaluateCondition(condition string) (bool, error) {
	if condition == "race" {
		info, _ := debug.ReadBuildInfo()
		return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}), nil
	}
	name, ok := strings.CutPrefix(condition, "has:")
	if !ok {
		return false, fmt.Errorf("unknown condition %q", condition)
	}
	_, err := exec.LookPath(name)
	if testenv.IsCI() {
		return true, err
	}
	return err == nil, nil
}

func newScriptCommands() map[string]func(*testscript.TestScript, bool, []string) {
	return map[string]func(*testscript.TestScript, bool, []string){"exits": runWithExitCode, "await": waitUntilMatch, "replace": replaceInFile, "conforms": validateJSON}
}

// runWithExitCode CODE PROGRAM ARGS... runs a program, which must end with that exit code.
func runWithExitCode(ts *testscript.TestScript, _ bool, args []string) {
	expected, err := strconv.Atoi(args[0])
	ts.Check(err)
	actual := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		actual = exit.ExitCode()
	}
	if actual != expected {
		ts.Fatalf("exit code %d, expected %d", actual, expected)
	}
}

// waitUntilMatch FILE PATTERN waits until a background program has written a match to the file.
func waitUntilMatch(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile(args[1])
	var text []byte
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(5 * time.Millisecond) {
		text, _ = os.ReadFile(ts.MkAbs(args[0]))
		if pattern.Match(text) {
			return
		}
	}
	ts.Fatalf("no match for %s in:\n%s", pattern, text)
}

// replaceInFile FILE PATTERN TEXT edits a file as many editors do, by renaming a new one over it.
func replaceInFile(ts *testscript.TestScript, _ bool, args []string) {
	path, pattern, before := ts.MkAbs(args[0]), regexp.MustCompile(args[1]), ts.ReadFile(args[0])
	if !pattern.MatchString(before) {
		ts.Fatalf("no match for %s", pattern)
	}
	ts.Check(os.WriteFile(path+"~", []byte(pattern.ReplaceAllString(before, args[2])), 0o600))
	ts.Check(os.Rename(path+"~", path))
}
