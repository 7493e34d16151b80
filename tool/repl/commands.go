package repl

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bmc/report"
	"bmc/tla/source"
	"bmc/tla/syntax"
	"bmc/tla/workspace"
)

// errQuit ends a session.
var errQuit = errors.New("quit")

// precondition is what a command needs.
type precondition uint8

const (
	always precondition = iota
	needsBehavior
	needsState
)

type command struct {
	// argument describes the argument, in brackets if it is optional.
	name, argument, help string
	precondition         precondition
	run                  func(*Session, context.Context, *report.Printer, string) error
}

func listCommands() []command {
	return []command{
		{":actions", "[NAME]", "list the enabled actions with their changes, or the initial states", needsBehavior, (*Session).printChoices},
		{":take", "CHOICE", "take a step, by its number in :actions or by its action", needsBehavior, (*Session).takeStep},
		{":undo", "[N]", "remove the last step, or the last N", needsState, (*Session).undoSteps},
		{":state", "", "show the current state", needsState, (*Session).printState},
		{":trace", "", "show the walk", needsState, (*Session).printWalk},
		{":why", "EXPR", "explain the value of a formula, or why an action is disabled", needsState, (*Session).explainFormula},
		{":find", "EXPR", "go to a nearest state in which EXPR is true", needsState, (*Session).findGoal},
		{":check", "", "go to a nearest violation of safety, or deadlock", needsState, (*Session).checkFromCurrentState},
		{":load", "FILE [STEP]", "replace the walk by a saved trace, up to STEP", needsBehavior, (*Session).loadTrace},
		{":save", "FILE", "save the walk as a trace, or as a page if FILE ends in .html", needsState, (*Session).saveWalk},
		{":help", "", "show this list", always, (*Session).printHelp},
		{":quit", "", "end the session, as Ctrl-D does", always, func(*Session, context.Context, *report.Printer, string) error { return errQuit }},
	}
}

func (*Session) printHelp(_ context.Context, p *report.Printer, _ string) error {
	p.Linef("%-18s %s", "EXPR", "evaluate an expression in the current state, or an action on the last step")
	for _, c := range listCommands() {
		p.Linef("%-18s %s", c.name+" "+c.argument, c.help)
	}
	return nil
}

// findCommand returns the first command that starts with name, so that :t is :take.
func findCommand(name string) (command, bool) {
	commands := listCommands()
	i := slices.IndexFunc(commands, func(c command) bool { return len(name) > 1 && strings.HasPrefix(c.name, name) })
	return commands[max(i, 0)], i >= 0
}

// executeLine runs a command, or evaluates an expression.
func (s *Session) executeLine(ctx context.Context, p *report.Printer, line string) error {
	line = strings.TrimSpace(line)
	if line == "" || strings.HasPrefix(line, `\*`) {
		return nil
	}
	if !strings.HasPrefix(line, ":") {
		result, err := s.Evaluate(ctx, line)
		if err == nil {
			result.PrintText(p)
		}
		return err
	}
	name, argument, _ := strings.Cut(line, " ")
	argument = strings.TrimSpace(argument)
	c, ok := findCommand(name)
	switch {
	case !ok:
		return fmt.Errorf("unknown command %s; :help lists the commands", name)
	case argument != "" && c.argument == "", argument == "" && c.argument != "" && c.argument[0] != '[':
		return fmt.Errorf("usage: %s %s", c.name, c.argument)
	case c.precondition >= needsBehavior && !s.hasBehavior():
		return errNoBehavior
	case c.precondition == needsState && len(s.walk) == 0:
		return errNoState
	}
	return c.run(s, ctx, p, argument)
}

// completeWord returns the line up to the word before offset, and the words that can replace that one.
func (s *Session) completeWord(line string, offset int) (head string, completions []string) {
	line = line[:offset]
	name, argument, hasArgument := strings.Cut(line, " ")
	c, isCommand := findCommand(name)
	start := int(workspace.FindWord(&source.File{Text: line}, int32(offset)).Start)
	var candidates []string
	switch {
	case strings.HasPrefix(line, ":") && !hasArgument:
		start = 0
		for _, c := range listCommands() {
			candidates = append(candidates, c.name+" ")
		}
	case isCommand && strings.HasPrefix(c.argument, "FILE"):
		start = offset - len(argument)
		candidates, _ = filepath.Glob(argument + "*") // an invalid pattern has no completions
	case isCommand && (c.name == ":take" || c.name == ":actions"):
		start = offset - len(argument)
		for _, action := range s.model.Actions {
			candidates = append(candidates, formatLine(action.Label(s.model.Store)))
		}
	default:
		candidates = slices.DeleteFunc(s.scope.ListNames(), func(name string) bool { return !syntax.IsIdentifier(name) })
		candidates = append(candidates, syntax.ListKeywords()...)
	}
	candidates = slices.DeleteFunc(candidates, func(candidate string) bool { return !strings.HasPrefix(candidate, line[start:]) })
	slices.Sort(candidates)
	return line[:start], slices.Compact(candidates)
}
