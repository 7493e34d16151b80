// Package diagram infers the processes of a trace and the messages between them, for a sequence diagram. A spec declares
// neither, so each inference needs evidence in the spec or in the trace, and a step without evidence has no process.
package diagram

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bmc/engine/replay"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// NoProcess is the process index of a step, or of a recipient, whose process is not known.
const NoProcess = -1

// maxTextLength limits the text of a value, in bytes.
const maxTextLength = 200

// Options replaces the inference.
type Options struct {
	// Processes names the parameters and bound variables whose value is the process that takes a step.
	Processes []string
	// Messages names the variables that hold messages, each as VARIABLE or VARIABLE:FROM:TO. FROM and TO are the fields
	// of a message that hold its sender and its recipient.
	Messages []string
}

// Validate reports the first name that model does not have.
func (o Options) Validate(model *ir.Model) error {
	var variables, locals []string
	for _, v := range model.Vars {
		variables = append(variables, v.Name)
	}
	for _, text := range o.Messages {
		switch parts := strings.Split(text, ":"); {
		case len(parts) != 1 && len(parts) != 3:
			return fmt.Errorf("--messages: expected VARIABLE or VARIABLE:FROM:TO, got %q", text)
		case !slices.Contains(variables, parts[0]):
			return newNameError("--messages: the spec has no variable", parts[0], variables)
		}
	}
	if len(o.Processes) > 0 && model.Next != nil {
		locals = listLocalNames(model.Next)
	}
	for _, name := range o.Processes {
		if !slices.Contains(locals, name) {
			return newNameError("--process: no action has the parameter or bound variable", name, locals)
		}
	}
	return nil
}

func listLocalNames(next *ir.Expr) (names []string) {
	ir.Walk(next, func(x *ir.Expr) bool {
		for _, bound := range x.Bounds {
			names = append(names, bound.Local.Name)
		}
		for _, local := range x.Free {
			names = append(names, local.Name)
		}
		if x.Def != nil {
			for _, param := range x.Def.Params {
				names = append(names, param.Name)
			}
		}
		return true
	})
	slices.Sort(names)
	return slices.Compact(names)
}

func newNameError(message, name string, candidates []string) error {
	return errors.New(source.AppendSuggestion(fmt.Sprintf("%s %q", message, name), name, candidates))
}

// Diagram is the processes and messages of a trace.
type Diagram struct {
	Processes []Process
	// StepProcesses and CallProcesses have an index into Processes, or NoProcess, for each step and for each further call
	// that was passed to Build.
	StepProcesses, CallProcesses []int
	// Messages are in the order in which they were sent.
	Messages []Message
}

// Process is a participant of a trace.
type Process struct {
	// Name is the text of Value. For a number it includes the name of the parameter: h = 1.
	Name  string
	Value value.Value
}

// Message is an element that a step added to a variable that holds messages.
type Message struct {
	Value value.Value
	// Text is a short form of Value, without its addresses.
	Text string
	// SendStep is zero for a message of the initial state.
	SendStep int
	// ReceiveSteps lists the steps that read or removed the message.
	ReceiveSteps []int
	// DropStep is the step that removed the message and had no other effect, or zero.
	DropStep int
	// Recipient is the process that the message is addressed to, or NoProcess.
	Recipient int
}

// Build infers the diagram of trace, and also assigns calls to its processes.
func Build(model *ir.Model, trace []replay.Step, calls []replay.Call, options Options) *Diagram {
	p := newProcessFinder(model, options)
	network := newNetwork(model, trace, options)
	var identities []identity
	for step := range trace {
		identities = append(identities, p.identifyStep(trace, step, network.events[step]))
	}
	for _, call := range calls {
		identities = append(identities, p.identifyCall(call))
	}
	for i, id := range identities {
		switch {
		case id.value != value.None:
		case i < len(trace):
			identities[i] = p.matchKnownProcess(trace[i].Call)
		default:
			identities[i] = p.matchKnownProcess(calls[i-len(trace)])
		}
	}
	if len(options.Processes) == 0 {
		p.removeSelfReceipts(trace, identities, network)
	}
	d := &Diagram{}
	var recipients []identity
	d.Messages, recipients = network.listMessages(identities[:len(trace)])
	indices := p.addProcesses(d, slices.Concat(identities, recipients))
	d.StepProcesses, d.CallProcesses = indices[:len(trace)], indices[len(trace):len(identities)]
	for i := range d.Messages {
		d.Messages[i].Recipient = indices[len(identities)+i]
	}
	return d
}

// addProcesses adds the distinct identities to d, and returns the index of each. Processes of one kind are adjacent.
func (p *processFinder) addProcesses(d *Diagram, identities []identity) (indices []int) {
	var distinct []identity
	var kinds []string
	isAdded := map[processKey]bool{}
	for _, id := range identities {
		if key := p.getKey(id); id.value != value.None && !isAdded[key] {
			isAdded[key] = true
			distinct = append(distinct, id)
			if kind := p.findKind(id.kind); !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	slices.SortStableFunc(distinct, func(a, b identity) int {
		return cmp.Or(slices.Index(kinds, p.findKind(a.kind))-slices.Index(kinds, p.findKind(b.kind)), p.store.Compare(a.value, b.value))
	})
	indexByKey := map[processKey]int{{}: NoProcess}
	for i, id := range distinct {
		name, _ := p.store.FormatUpTo(maxTextLength, id.value)
		if id.value.Kind() == value.KindInt {
			name = p.getParameterName(id) + " = " + name
		}
		indexByKey[p.getKey(id)] = i
		d.Processes = append(d.Processes, Process{name, id.value})
	}
	for _, id := range identities {
		indices = append(indices, indexByKey[p.getKey(id)])
	}
	return indices
}

// FormatAction returns the label of a step without the arguments that the diagram shows: its process, and the messages
// that it receives.
func (d *Diagram) FormatAction(trace []replay.Step, step int) string {
	call := trace[step].Call
	if call.Name == "" {
		return trace[step].Label
	}
	var shown []value.Value
	if process := d.StepProcesses[step]; process != NoProcess {
		shown = append(shown, d.Processes[process].Value)
	}
	for _, m := range d.Messages {
		if m.Value.Kind() == value.KindFunc && (m.DropStep == step || slices.Contains(m.ReceiveSteps, step)) {
			shown = append(shown, m.Value)
		}
	}
	args := call.Args
	call.Args = nil
	for i, arg := range args {
		index := -1
		if i < len(call.Bindings) {
			index = slices.Index(shown, call.Bindings[i].Value)
		}
		if index >= 0 {
			shown = slices.Delete(shown, index, index+1)
		} else {
			call.Args = append(call.Args, arg)
		}
	}
	return call.FormatLabel()
}
