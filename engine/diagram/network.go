package diagram

import (
	"slices"

	"bmc/engine/replay"
	"bmc/internal/lazyregexp"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// maxMessageSteps is the length of the longest trace whose messages are inferred.
const maxMessageSteps = 500

// faultNamePattern matches the names of the actions that lose or duplicate a message, which may also count their faults.
var faultNamePattern = lazyregexp.New(`(^|[a-z_])(Drop|Lose|Loss|Lost|Duplicate)|^(drop|lose|duplicate)`)

// stepEvents lists what one step does with messages.
type stepEvents struct {
	added, removed []envelope
	// read lists the messages that the step chose or tested for, and did not remove.
	read []envelope
	// changesOtherState says that the step changes a variable that holds no messages, and not as a fault of the network.
	changesOtherState bool
}

// isNetworkFault reports whether the step only loses or duplicates messages.
func (e stepEvents) isNetworkFault() bool {
	return !e.changesOtherState && !slices.ContainsFunc(e.added, func(added envelope) bool { return !slices.Contains(e.read, added) })
}

// findAddress returns the recipient of the messages that the step receives, or else the sender of those that it sends,
// if they agree. It prefers an address that isPreferred accepts.
func (e stepEvents) findAddress(isPreferred func(value.Value) bool) value.Value {
	if e.isNetworkFault() {
		return value.None
	}
	recipient := findCommonValue(slices.Concat(e.removed, e.read), func(m envelope) value.Value { return m.recipient })
	sender := findCommonValue(e.added, func(m envelope) value.Value { return m.sender })
	if recipient == value.None || sender != value.None && isPreferred(sender) && !isPreferred(recipient) {
		return sender
	}
	return recipient
}

func findCommonValue(envelopes []envelope, getAddress func(envelope) value.Value) value.Value {
	if len(envelopes) == 0 || slices.ContainsFunc(envelopes, func(m envelope) bool { return getAddress(m) != getAddress(envelopes[0]) }) {
		return value.None
	}
	return getAddress(envelopes[0])
}

// network is the history of the messages of a trace.
type network struct {
	channels map[*ir.Variable]channel
	events   []stepEvents
}

func newNetwork(model *ir.Model, trace []replay.Step, options Options) *network {
	n := &network{channels: map[*ir.Variable]channel{}, events: make([]stepEvents, len(trace))}
	if len(trace) == 0 || len(trace) > maxMessageSteps {
		return n
	}
	for _, c := range listChannels(model, options) {
		n.addChannel(c, trace)
	}
	for _, v := range model.Vars {
		n.removeIfHistory(v)
	}
	for step := 1; step < len(trace); step++ {
		n.events[step].changesOtherState = !faultNamePattern().MatchString(trace[step].Call.Name) && slices.ContainsFunc(model.Vars, func(v *ir.Variable) bool {
			_, isChannel := n.channels[v]
			return !isChannel && trace[step].State[v.Index] != trace[step-1].State[v.Index]
		})
	}
	return n
}

// addChannel adds the events of c, and keeps c if it ever holds a message.
func (n *network) addChannel(c channel, trace []replay.Step) {
	initial := trace[0].State[c.variable.Index]
	c.hasFixedDomain = initial.Kind() == value.KindFunc && !slices.ContainsFunc(trace, func(step replay.Step) bool {
		v := step.State[c.variable.Index]
		return v.Kind() != value.KindFunc || c.store.Domain(v) != c.store.Domain(initial)
	})
	var before []envelope
	for step := range trace {
		after, events := before, &n.events[step]
		if v := trace[step].State[c.variable.Index]; step == 0 || v != trace[step-1].State[c.variable.Index] {
			after = c.appendEnvelopes(nil, v, nil)
		}
		removed := subtractEnvelopes(before, after)
		events.added = append(events.added, subtractEnvelopes(after, before)...)
		events.removed = append(events.removed, removed...)
		for _, read := range trace[step].Call.Reads {
			// A value that is in several collections does not say which one was read.
			matches := slices.Compact(slices.DeleteFunc(slices.Clone(before), func(m envelope) bool { return m.content != read.Element }))
			isChannel := func(x *ir.Expr) bool { return x.Op == ir.VarRef && x.Var == c.variable }
			if len(matches) == 1 && !slices.Contains(removed, matches[0]) && !slices.Contains(events.read, matches[0]) && ir.Find(read.Set, isChannel) != nil {
				events.read = append(events.read, matches[0])
			}
		}
		if len(after) > 0 {
			n.channels[c.variable] = c
		}
		before = after
	}
}

// removeIfHistory removes the events of variable if it only records messages: each step that adds a message to it also
// sends or receives that message through another variable, and no step reads one. A removal counts only from an inbox.
func (n *network) removeIfHistory(variable *ir.Variable) {
	isOwn := func(m envelope) bool { return m.variable == variable }
	for _, events := range n.events {
		all := slices.Concat(events.added, events.removed, events.read)
		isOriginal := func(m envelope) bool {
			return isOwn(m) && !slices.ContainsFunc(all, func(other envelope) bool { return !isOwn(other) && other.content == m.content })
		}
		isConsumed := slices.ContainsFunc(events.removed, isOwn) && inboxNamePattern().MatchString(variable.Name)
		if isConsumed || slices.ContainsFunc(events.read, isOwn) || slices.ContainsFunc(events.added, isOriginal) {
			return
		}
	}
	for step := range n.events {
		n.events[step].added = slices.DeleteFunc(n.events[step].added, isOwn)
		n.events[step].removed = slices.DeleteFunc(n.events[step].removed, isOwn)
	}
}

// subtractEnvelopes returns the multiset difference of a and b.
func subtractEnvelopes(a, b []envelope) (difference []envelope) {
	counts := map[envelope]int{}
	for _, m := range b {
		counts[m]++
	}
	for _, m := range a {
		counts[m]--
		if counts[m] < 0 {
			difference = append(difference, m)
		}
	}
	return difference
}

// listMessages matches each receipt with the oldest equal message in transit. It also returns the recipient of each
// message. processes has the process of each step.
func (n *network) listMessages(processes []identity) (messages []Message, recipients []identity) {
	inTransit := map[envelope][]int{}
	for step, events := range n.events {
		for i, m := range slices.Concat(events.removed, events.read) {
			message, isRemoved := &messages[inTransit[m][0]], i < len(events.removed)
			process := processes[step].value
			isRecipient := m.recipient == value.None || process == value.None || process == m.recipient
			switch {
			case isRecipient && !events.isNetworkFault():
				message.ReceiveSteps = append(message.ReceiveSteps, step)
			case isRemoved:
				message.DropStep = step
			}
			if isRemoved {
				inTransit[m] = inTransit[m][1:]
			}
		}
		for _, m := range events.added {
			c := n.channels[m.variable]
			inTransit[m] = append(inTransit[m], len(messages))
			messages = append(messages, Message{Value: m.content, Text: c.formatMessage(m.content), SendStep: step})
			recipient := identity{}
			if isAddress(c.store, m.recipient) {
				recipient = identity{m.recipient, addressKind}
			}
			recipients = append(recipients, recipient)
		}
	}
	return messages, recipients
}
