//go:build !linux

package z3

import (
	"os"
	"os/exec"
)

// processGroup is only the child on these systems. If this process is killed, or a launcher script started Z3, then Z3
// finishes its query, finds its input closed, and exits.
type processGroup struct{ child *os.Process }

func startProcessGroup(cmd *exec.Cmd) (*processGroup, error) {
	err := cmd.Start()
	return &processGroup{cmd.Process}, err
}

func (g *processGroup) kill() { _ = g.child.Kill() } // fails only if the child has exited

// suspend does nothing, because a child that is stopped when this process is killed would never exit.
func (*processGroup) suspend() (resume func()) { return func() {} }
