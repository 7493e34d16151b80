// Package z3 runs Z3 as a child process, and speaks SMT-LIB to it.
package z3

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os/exec"
	"slices"
	"strings"

	"bmc/internal/throttle"
)

// minVersion is the first version of Z3 that is known to work.
const minVersion = "4.8.12"

// tuningOptions halve the time of the many short queries that engines make: the SAT core does not simplify the whole
// formula or search at random at the start of each. A Z3 that rejects one of them runs without it.
const tuningOptions = `(set-option :sat.simplify.delay 30000)
(set-option :sat.burst_search 0)
(set-option :sat.phase basic_caching)
`

var errReported = errors.New("reported an error")

// Process is one running Z3. It is not safe for concurrent use.
type Process struct {
	ctx    context.Context
	kill   context.CancelFunc
	input  io.Writer
	output *bufio.Reader
	exited chan struct{}
	status string // the exit status, once exited is closed
}

// Start runs the Z3 at path until Close, or until ctx is canceled. Z3 pauses with limiter, if any. path may be a
// launcher script: its descendants are paused and killed with it.
func Start(ctx context.Context, path string, limiter *throttle.WorkerLimiter) (*Process, error) {
	running, kill := context.WithCancel(ctx)
	p := &Process{ctx: ctx, kill: kill, exited: make(chan struct{})}
	cmd := exec.Command(path, "-in", "-smt2")
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	var group *processGroup
	err := errors.Join(inputErr, outputErr)
	if err == nil {
		group, err = startProcessGroup(cmd)
	}
	if err != nil {
		kill()
		return nil, p.wrapError(fmt.Errorf("cannot be started: %w", err))
	}
	p.input, p.output = input, bufio.NewReader(output)
	go func() {
		defer close(p.exited)
		followPauses(running, limiter, group)
		group.kill()
		_ = cmd.Wait() // ProcessState has the status
		p.status = cmd.ProcessState.String()
	}()
	if err := p.handshake(); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// followPauses suspends group whenever limiter is paused, until ctx is canceled.
func followPauses(ctx context.Context, limiter *throttle.WorkerLimiter, group *processGroup) {
	for ctx.Err() == nil {
		isPaused, toggled := limiter.WatchPause()
		resume := func() {}
		if isPaused {
			resume = group.suspend()
		}
		select {
		case <-toggled:
		case <-ctx.Done():
		}
		resume()
	}
}

// Close kills the process and waits for it.
func (p *Process) Close() {
	p.kill()
	<-p.exited
}

// wrapError names Z3 as the source of err. If the context is canceled, it returns the cause instead.
func (p *Process) wrapError(err error) error {
	if p.ctx.Err() != nil {
		return context.Cause(p.ctx)
	}
	return fmt.Errorf("z3 %w", err)
}

func (p *Process) handshake() error {
	response, err := p.request([]byte("(set-option :produce-unsat-assumptions true)\n" + tuningOptions + "(get-info :version)\n"))
	for range strings.Count(tuningOptions, "\n") {
		if errors.Is(err, errReported) {
			response, err = p.receive()
		}
	}
	if err != nil {
		return err
	}
	if len(response.items) != 2 || response.items[0].atom != ":version" {
		return p.newParseError("its version", response)
	}
	version := strings.Trim(response.items[1].atom, `"`)
	if slices.Compare(parseVersion(version), parseVersion(minVersion)) < 0 {
		return fmt.Errorf("z3 %.40q is too old: install %s or later", version, minVersion)
	}
	return nil
}

func parseVersion(version string) []int {
	parts := make([]int, 3)
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &parts[0], &parts[1], &parts[2]) // a missing component is zero
	return parts
}

// request sends commands, of which only the last has a response, and reads that response.
func (p *Process) request(commands []byte) (expression, error) {
	// A Z3 that writes errors before it has read all commands would otherwise deadlock with this process.
	go func() { _, _ = p.input.Write(commands) }() // a failed write shows as a missing response
	return p.receive()
}

func (p *Process) receive() (expression, error) {
	response, err := read(p.output, 0)
	switch {
	case errors.Is(err, errMalformed):
		return response, p.wrapError(err)
	case err != nil:
		p.Close()
		return response, p.wrapError(fmt.Errorf("exited without a response (%s)", p.status))
	case len(response.items) == 2 && response.items[0].atom == "error":
		return response, p.wrapError(fmt.Errorf("%w: %.200q", errReported, strings.Trim(response.items[1].atom, `"`)))
	}
	return response, nil
}

func (p *Process) newParseError(expected string, response expression) error {
	return p.wrapError(fmt.Errorf("%w: expected %s, got %.80q", errMalformed, expected, response.String()))
}

// Check sends commands that end in a check, and reports whether it is satisfiable. Z3's "unknown" is an error.
func (p *Process) Check(commands []byte) (bool, error) {
	response, err := p.request(commands)
	switch {
	case err != nil:
		return false, err
	case response.atom == "sat" || response.atom == "unsat":
		return response.atom == "sat", nil
	case response.atom != "unknown":
		return false, p.newParseError("sat, unsat or unknown", response)
	}
	response, err = p.request([]byte("(get-info :reason-unknown)\n"))
	if err != nil || len(response.items) != 2 {
		return false, p.wrapError(errors.New("answered unknown"))
	}
	return false, p.wrapError(fmt.Errorf("answered unknown: %.200q", strings.Trim(response.items[1].String(), `"`)))
}

// Values reads the named constants from the model. A Boolean is 0 or 1.
func (p *Process) Values(names []string) ([]*big.Int, error) {
	if len(names) == 0 {
		return nil, nil
	}
	response, err := p.request([]byte("(get-value (" + strings.Join(names, " ") + "))\n"))
	if err != nil {
		return nil, err
	}
	if len(response.items) != len(names) {
		return nil, p.newParseError(fmt.Sprintf("%d values", len(names)), response)
	}
	values := make([]*big.Int, len(names))
	for i, pair := range response.items {
		if len(pair.items) != 2 || pair.items[0].atom != names[i] {
			return nil, p.newParseError("the value of "+names[i], pair)
		}
		var ok bool
		values[i], ok = pair.items[1].parseValue()
		if !ok {
			return nil, p.newParseError("the value of "+names[i], pair)
		}
	}
	return values, nil
}

// Definitions returns the commands that define the functions of the model.
func (p *Process) Definitions() (string, error) {
	response, err := p.request([]byte("(get-model)\n"))
	var commands strings.Builder
	for _, item := range response.items {
		if len(item.items) > 0 && item.items[0].atom == "define-fun" {
			commands.WriteString(item.String() + "\n")
		}
	}
	return commands.String(), err
}

// Core returns the text of the assumptions that made the last check unsatisfiable.
func (p *Process) Core() ([]string, error) {
	response, err := p.request([]byte("(get-unsat-assumptions)\n"))
	if err != nil {
		return nil, err
	}
	if response.atom != "" {
		return nil, p.newParseError("a list of assumptions", response)
	}
	core := make([]string, len(response.items))
	for i, item := range response.items {
		core[i] = item.String()
	}
	return core, nil
}
