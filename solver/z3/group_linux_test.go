package z3_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"bmc/internal/throttle"
	"bmc/solver/z3"
)

// waitForState waits until the mock at path is in one of the states of /proc/PID/stat. A process that no longer exists has state X.
func waitForState(t *testing.T, path, states string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		pid, _ := os.ReadFile(path + ".pid")
		if !strings.HasSuffix(string(pid), "\n") {
			continue
		}
		state := "X"
		if stat, err := os.ReadFile(fmt.Sprintf("/proc/%s/stat", pid[:len(pid)-1])); err == nil {
			state = strings.Fields(string(stat))[2]
		}
		if strings.Contains(states, state) {
			return
		}
	}
	t.Fatalf("the process did not reach a state of %s", states)
}

// writeLauncher writes a script that runs the program at path as its child.
func writeLauncher(t *testing.T, path string) string {
	if err := os.WriteFile(path+"-launcher", []byte("#!/bin/sh\n\"${0%-launcher}\" \"$@\"\nexit $?\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path + "-launcher"
}

func TestCloseKillsChildOfLauncher(t *testing.T) {
	path := writeMockZ3(t, "4.8.12", "echo sat; kill -STOP $$")
	p, err := z3.Start(t.Context(), writeLauncher(t, path), nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := p.Check([]byte("(check-sat)\n")); err != nil {
		t.Fatal(err)
	}
	waitForState(t, path, "T")
	p.Close()
	waitForState(t, path, "XZ")
}

func TestChildExitsWhenParentIsKilled(t *testing.T) {
	const variable = "BMC_TEST_MOCK_Z3"
	if path := os.Getenv(variable); path != "" {
		t.Fatal(runQuery(t.Context(), path))
	}
	// A stopped process does not notice that its input is closed, like a Z3 in a long query.
	path := writeMockZ3(t, "4.8.12", "kill -STOP $$")
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), variable+"="+writeLauncher(t, path))
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	waitForState(t, path, "T")
	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait() // it was killed
	waitForState(t, path, "XZ")
}

func TestChildPausesWithLimiter(t *testing.T) {
	path, limiter := writeMockZ3(t, "4.8.12", "echo sat"), throttle.NewWorkerLimiter(1)
	p, err := z3.Start(t.Context(), writeLauncher(t, path), limiter)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	limiter.SetWorkers(0)
	waitForState(t, path, "T")
	limiter.SetWorkers(1)
	if sat, err := p.Check([]byte("(check-sat)\n")); !sat || err != nil {
		t.Errorf("after the pause: actual %v, %v", sat, err)
	}
}
