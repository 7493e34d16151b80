package z3

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// processGroup is a child and its descendants. Sending it a signal fails only if it has exited, which the next read of
// its output shows.
type processGroup struct {
	id int
	// pipeWriter is never written. When it is closed, also because this process was killed, the kernel kills the group.
	pipeWriter *os.File
}

// startProcessGroup starts cmd in a new process group that cannot outlive this process. Pdeathsig would reach only the
// child, and not the Z3 that a launcher script starts. So the group inherits the read end of a pipe, with SIGKILL as
// its I/O signal (see F_SETSIG in fcntl(2)).
func startProcessGroup(cmd *exec.Cmd) (*processGroup, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = reader.Close() }() // the child has its own descriptor
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.ExtraFiles = []*os.File{reader}
	if err := cmd.Start(); err != nil {
		_ = writer.Close() // nothing was written
		return nil, err
	}
	group := &processGroup{id: cmd.Process.Pid, pipeWriter: writer}
	for _, setting := range [][2]int{{unix.F_SETOWN, -group.id}, {unix.F_SETSIG, int(unix.SIGKILL)}, {unix.F_SETFL, unix.O_ASYNC}} {
		// Where a sandbox lacks these, Z3 exits at the end of its query, when it finds its input closed.
		_, _ = unix.FcntlInt(reader.Fd(), setting[0], setting[1])
	}
	return group, nil
}

func (g *processGroup) kill() {
	_ = unix.Kill(-g.id, unix.SIGKILL)
	_ = g.pipeWriter.Close() // nothing was written
}

// suspend stops the group until resume is called.
func (g *processGroup) suspend() (resume func()) {
	_ = unix.Kill(-g.id, unix.SIGSTOP)
	return func() { _ = unix.Kill(-g.id, unix.SIGCONT) }
}
