package compat

import (
	"strings"
	"time"

	"bmc/report"
)

// Style selects among TLC's forms of output.
type Style struct {
	// HasMarkers encloses each message in the lines by which tools recognize it.
	HasMarkers bool
	// ShowsChangesOnly omits the unchanged variables from the states of a trace.
	ShowsChangesOnly bool
}

// messageKind is the code and the class by which TLC identifies a message.
type messageKind struct{ code, class int }

const informationClass, errorClass, stateClass = 0, 1, 4

var (
	versionMessage        = messageKind{2262, informationClass}
	startMessage          = messageKind{2185, informationClass}
	finishMessage         = messageKind{2186, informationClass}
	successMessage        = messageKind{2193, informationClass}
	depthMessage          = messageKind{2194, informationClass}
	statisticsMessage     = messageKind{2199, informationClass}
	parseStartMessage     = messageKind{2220, informationClass}
	parseEndMessage       = messageKind{2219, informationClass}
	parseError            = messageKind{3002, errorClass}
	generalMessage        = messageKind{1000, informationClass}
	generalError          = messageKind{1000, errorClass}
	assumptionError       = messageKind{2104, errorClass}
	initialInvariantError = messageKind{2107, errorClass}
	initialPropertyError  = messageKind{2108, errorClass}
	invariantError        = messageKind{2110, errorClass}
	actionPropertyError   = messageKind{2112, errorClass}
	deadlockError         = messageKind{2114, errorClass}
	temporalError         = messageKind{2116, errorClass}
	behaviorHeading       = messageKind{2121, errorClass}
	lassoHeading          = messageKind{2264, errorClass}
	postconditionError    = messageKind{2404, errorClass}
	stateMessage          = messageKind{2217, stateClass}
	stutteringMessage     = messageKind{2218, stateClass}
	loopMessage           = messageKind{2122, stateClass}
)

// printer prints TLC's messages in a Style.
type printer struct {
	*report.Printer
	Style
}

// printMessage calls printBody with the prefix that the message has if it is not between markers.
func (p printer) printMessage(kind messageKind, printBody func(prefix string)) {
	switch {
	case p.HasMarkers:
		p.Linef("@!@!@STARTMSG %d:%d @!@!@", kind.code, kind.class)
		printBody("")
		p.Linef("@!@!@ENDMSG %d @!@!@", kind.code)
	case kind.class == errorClass:
		printBody("Error: ")
	case kind == stateMessage || kind == stutteringMessage:
		printBody("State ")
	default:
		printBody("")
	}
}

func (p printer) printText(kind messageKind, text string) {
	p.printMessage(kind, func(prefix string) { p.Linef("%s%s", prefix, text) })
}

// printError prints an error with its position, after a heading that may be empty.
func (p printer) printError(heading string, err error) {
	p.printMessage(generalError, func(prefix string) { p.Diagnostic(strings.TrimSuffix(prefix+heading, " "), err) })
}

// PrintOpening prints the messages that a tool expects before a run. It prints nothing without markers.
func (s Style) PrintOpening(out *report.Printer, version string) {
	if p := (printer{out, s}); s.HasMarkers {
		p.printText(versionMessage, "bmc "+version)
		p.printText(startMessage, "Starting... ("+time.Now().Format(time.DateTime)+")")
	}
}
