package procmem

import (
	"bufio"
	"os/exec"
	"strconv"
	"testing"

	"golang.org/x/sys/unix"
)

func TestProcessTreeIncludesDescendants(t *testing.T) {
	launcher := exec.CommandContext(t.Context(), "sh", "-c", "sh -c 'echo started; read line'; true")
	input, inputErr := launcher.StdinPipe()
	output, outputErr := launcher.StdoutPipe()
	if err := launcher.Start(); err != nil || inputErr != nil || outputErr != nil {
		t.Fatal(err, inputErr, outputErr)
	}
	defer func() {
		_ = input.Close()   // ends the read
		_ = launcher.Wait() // the status does not matter
	}()
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	pid := strconv.Itoa(launcher.Process.Pid)
	if tree, own := measureProcessTree(pid), readStatm(pid).resident; own == 0 || tree <= own {
		t.Errorf("expected more than the launcher's %d bytes, actual %d", own, tree)
	}
}

func TestAvailableAddressSpace(t *testing.T) {
	var original unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_AS, &original); err != nil {
		t.Fatal(err)
	}
	const headroom = 8 << 30
	lowered := unix.Rlimit{Cur: min(original.Cur, readStatm("self").size+headroom), Max: original.Max}
	if err := unix.Setrlimit(unix.RLIMIT_AS, &lowered); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Setrlimit(unix.RLIMIT_AS, &original) }() // it is within the hard limit
	if available, isLimited := MeasureAvailableAddressSpace(); !isLimited || available == 0 || available > headroom+256<<20 {
		t.Errorf("expected about %d bytes, actual %d, limited %t", uint64(headroom), available, isLimited)
	}
}
