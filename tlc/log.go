// Package tlc runs TLC to a bound and parses its output.
package tlc

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"bmc/bmc"
)

// Log is what a finished run of TLC reported.
type Log struct {
	Verdict bmc.Verdict
	// Property is TLC's name for what failed, and Message its first error line.
	Property, Message string
	// Temporal marks the violation of a liveness property.
	Temporal bool
	// Loop, if Temporal, is the number of the state that follows the last one, counted from 1.
	Loop  int
	Trace []LoggedState

	// Complete says that TLC found no more states to explore.
	Complete bool
	// Level, after -dfid, is the last level that was searched. It counts states, not steps.
	Level int
	// Diameter is the depth of a breadth-first search, in states.
	Diameter int
	Distinct int64
	Workers  int
}

// LoggedState is a state of a trace, as text.
type LoggedState struct {
	Line   int    // of its heading
	Action string // without arguments; empty if TLC gave none
	Text   string
}

// logReader parses a log line by line.
type logReader struct {
	Log
	line     int
	inState  bool
	finished bool
	// isTraceComplete is set at the end of the trace, because TLC may print the trace again after an error.
	isTraceComplete bool
}

type rule struct {
	pattern *regexp.Regexp
	apply   func(match []string)
}

// ParseLog parses TLC's output, plain or from -tool. It returns an error for a run that was interrupted.
func ParseLog(text string) (*Log, error) {
	r := &logReader{}
	rules := r.buildRules()
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		r.line++
		r.readLine(strings.TrimRight(line, " \r\n"), rules)
	}
	switch {
	case r.Verdict != "":
	case r.finished && (r.Complete || r.Level > 0):
		r.Verdict = bmc.OK
	default:
		return nil, errors.New("this is not the output of a finished TLC model check")
	}
	return &r.Log, nil
}

func (r *logReader) readLine(line string, rules []rule) {
	if line == "" || strings.HasPrefix(line, "@!@!@") {
		r.inState = false
		if strings.HasPrefix(line, "@!@!@STARTMSG") && strings.HasSuffix(line, ":1 @!@!@") {
			r.recordFailure(bmc.Error, "", "")
		}
		return
	}
	for _, rule := range rules {
		if match := rule.pattern.FindStringSubmatch(line); match != nil {
			r.inState = false
			rule.apply(match)
			return
		}
	}
	if r.inState {
		r.Trace[len(r.Trace)-1].Text += line + "\n"
	}
}

func (r *logReader) buildRules() []rule {
	newRule := func(pattern string, apply func([]string)) rule {
		return rule{regexp.MustCompile("^(?:Error: )?" + pattern), apply}
	}
	return []rule{
		newRule(`Running .* with (\d+) worker`, func(m []string) { r.Workers = int(parseNumber(m[1])) }),
		newRule(`(?:Invariant|Property) (.+) is violated by the initial state`, func(m []string) {
			r.recordFailure(bmc.Violation, m[1], m[0])
			r.startState(1, "")
		}),
		newRule(`(?:Invariant|Action property) (.+) is violated`, func(m []string) { r.recordFailure(bmc.Violation, m[1], m[0]) }),
		newRule(`Temporal propert(?:y (\S+) was|ies.* were) violated`, func(m []string) {
			r.recordFailure(bmc.Violation, m[1], m[0])
			r.Temporal = true
		}),
		newRule(`Deadlock reached`, func(m []string) { r.recordFailure(bmc.Deadlock, "", m[0]) }),
		newRule(`The first argument of Assert evaluated to FALSE`, func(m []string) { r.recordFailure(bmc.Assertion, "", m[0]) }),
		newRule(`Evaluating (?:invariant|action property) (.+) failed`, func(m []string) { r.recordFailure(bmc.Error, m[1], m[0]) }),
		{regexp.MustCompile(`^Error: .*`), func(m []string) { r.recordFailure(bmc.Error, "", m[0]) }},
		newRule(`(?:State )?\d+: Stuttering`, func([]string) { r.closeLoop(len(r.Trace)) }),
		newRule(`(?:(?:State )?(\d+): Back to state|Back to state (\d+))`, func(m []string) { r.closeLoop(int(parseNumber(m[1] + m[2]))) }),
		newRule(`(?:State )?(\d+):(?:$| <([\w!]*))`, func(m []string) { r.startState(parseNumber(m[1]), m[2]) }),
		newRule(`Model checking completed`, func([]string) { r.Complete = true }),
		newRule(`Starting level (\d+)`, func(m []string) { r.Level = int(parseNumber(m[1])) }),
		newRule(`[\d,]+ states generated, ([\d,]+) distinct`, func(m []string) { r.Distinct = parseNumber(m[1]) }),
		newRule(`The depth of the complete state graph search is (\d+)`, func(m []string) { r.Diameter = int(parseNumber(m[1])) }),
		newRule(`Finished in `, func([]string) { r.finished = true }),
	}
}

// recordFailure keeps only the first error, since later error lines only introduce its trace.
func (r *logReader) recordFailure(verdict bmc.Verdict, property, message string) {
	if r.Message == "" && len(r.Trace) == 0 {
		r.Verdict, r.Property, r.Message = verdict, property, strings.TrimPrefix(message, "Error: ")
	}
}

func (r *logReader) closeLoop(state int) {
	if !r.isTraceComplete {
		r.Loop, r.isTraceComplete = state, true
	}
}

func (r *logReader) startState(n int64, action string) {
	r.isTraceComplete = r.isTraceComplete || n == 1 && len(r.Trace) > 0
	if r.Verdict != "" && !r.isTraceComplete {
		r.Trace, r.inState = append(r.Trace, LoggedState{Line: r.line, Action: action}), true
	}
}

// parseNumber parses digits with thousands separators. It saturates on overflow.
func parseNumber(digits string) int64 {
	n, _ := strconv.ParseInt(strings.ReplaceAll(digits, ",", ""), 10, 64)
	return n
}
