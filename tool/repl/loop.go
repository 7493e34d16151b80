package repl

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/peterh/liner"

	"bmc/engine"
	"bmc/report"
)

// RunScript executes the lines of in. It continues after an error, and returns the number of lines that had one.
func (s *Session) RunScript(ctx context.Context, in io.Reader, out, errorOutput io.Writer) (errorCount int, err error) {
	reader := bufio.NewReader(in)
	readLine := func() (string, error) {
		line, err := reader.ReadString('\n')
		if line != "" {
			return line, nil
		}
		return "", err
	}
	return s.runLoop(ctx, readLine, func() (context.Context, context.CancelFunc) { return context.WithCancel(ctx) }, out, errorOutput)
}

// RunTerminal executes the lines that the user types, with editing, completion and history. An interrupt cancels only
// the running command.
func (s *Session) RunTerminal(ctx context.Context) error {
	ctx, stop := signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM)
	defer stop()
	editor := liner.NewLiner()
	defer func() { _ = editor.Close() }() // the terminal may be gone
	editor.SetCtrlCAborts(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetWordCompleter(func(line string, runeIndex int) (string, []string, string) {
		offset := len(string([]rune(line)[:runeIndex]))
		head, completions := s.completeWord(line, offset)
		return head, completions, line[offset:]
	})
	historyPath := readHistory(editor)
	readLine := func() (string, error) {
		line, err := editor.Prompt(s.formatPrompt())
		if errors.Is(err, liner.ErrPromptAborted) {
			return "", nil
		}
		if strings.TrimSpace(line) != "" {
			editor.AppendHistory(line)
			writeHistory(editor, historyPath)
		}
		return line, err
	}
	fmt.Println("Type an expression, or :help.")
	_, err := s.runLoop(ctx, readLine, func() (context.Context, context.CancelFunc) { return signal.NotifyContext(ctx, os.Interrupt) }, os.Stdout, os.Stderr)
	return err
}

func (s *Session) formatPrompt() string {
	if len(s.walk) == 0 {
		return "bmc> "
	}
	return fmt.Sprintf("step %d> ", len(s.walk)-1)
}

// readHistory loads the lines of earlier sessions, and returns the path of their file or "". A session works without one.
func readHistory(editor *liner.State) string {
	cache, err := os.UserCacheDir()
	if err == nil {
		err = os.MkdirAll(filepath.Join(cache, "bmc"), 0o700)
	}
	if err != nil {
		return ""
	}
	path := filepath.Join(cache, "bmc", "history")
	if text, err := os.ReadFile(path); err == nil {
		_, _ = editor.ReadHistory(strings.NewReader(string(text)))
	}
	return path
}

func writeHistory(editor *liner.State, path string) {
	if path != "" {
		_ = report.WriteFile(path, func(w io.Writer) error {
			_, err := editor.WriteHistory(w)
			return err
		})
	}
}

// runLoop takes the first initial state, and then executes lines until they end or ctx is done. Each runs in a context
// from newContext.
func (s *Session) runLoop(ctx context.Context, readLine func() (string, error), newContext func() (context.Context, context.CancelFunc), out, errorOutput io.Writer) (errorCount int, err error) {
	line := ""
	if s.hasBehavior() {
		line = ":take 1"
	}
	for err == nil {
		lineErr := s.runLine(newContext, line, out)
		if errors.Is(lineErr, errQuit) {
			break
		}
		if lineErr != nil {
			errorCount++
			p := report.NewPrinter(ctx, errorOutput)
			p.Error(lineErr)
			_ = p.Flush() // there is nowhere else to report it
		}
		line, err = waitForLine(ctx, readLine)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return errorCount, err
}

func (s *Session) runLine(newContext func() (context.Context, context.CancelFunc), line string, out io.Writer) error {
	ctx, stop := newContext()
	defer stop()
	ctx, cancel := s.opts.WithTimeout(ctx)
	defer cancel()
	p := report.NewPrinter(ctx, out)
	err := engine.RunAndRecover(func() error { return s.executeLine(ctx, p, line) })
	return errors.Join(err, p.Flush())
}

// waitForLine is readLine, except that it returns when ctx is done.
func waitForLine(ctx context.Context, readLine func() (string, error)) (string, error) {
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = readLine()
		done <- err
	}()
	select {
	case err := <-done:
		return line, err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}
