package diagram_test

import (
	"fmt"
	"strings"
	"testing"

	"bmc/bmc"
	"bmc/bmc/bmctest"
	"bmc/engine/diagram"
)

// formatDiagram returns the process and the action of each step, and then the steps that send and receive each message.
func formatDiagram(t *testing.T, spec string, options diagram.Options) string {
	t.Helper()
	opts := bmctest.NewOptions(spec, "INIT Init NEXT Next INVARIANT Inv CHECK_DEADLOCK FALSE")
	opts.Engine, opts.Explain.Options = "interpret", options
	r := bmc.Check(t.Context(), opts)
	if r.Diagram == nil {
		return fmt.Sprint(r.Err)
	}
	var parts []string
	for step := 1; step < len(r.Trace); step++ {
		name := "?"
		if process := r.Diagram.StepProcesses[step]; process != diagram.NoProcess {
			name = r.Diagram.Processes[process].Name
		}
		parts = append(parts, name+": "+r.Diagram.FormatAction(r.Trace, step))
	}
	for _, m := range r.Diagram.Messages {
		parts = append(parts, fmt.Sprintf("%s %d to %v, dropped %d", m.Text, m.SendStep, m.ReceiveSteps, m.DropStep))
	}
	return strings.Join(parts, "; ")
}

const unconventionalSpec = `VARIABLES wire, n
Init == wire = {} /\ n = 0
Ask(who) == n = 0 /\ n' = 1 /\ wire' = {[a |-> who, b |-> "y", v |-> 7]}
Answer == n' = 2 /\ \E m \in wire : wire' = wire \ {m}
Next == Ask("x") \/ Answer
Inv == n < 2`

func TestInference(t *testing.T) {
	for name, test := range map[string]struct {
		spec, expected string
		options        diagram.Options
	}{
		"an amount is not a process": {spec: `VARIABLES cash, n
Init == cash = [u \in 1..2 |-> 0] /\ n = 0
Join(user) == n = 0 /\ n' = 1 /\ cash' = [cash EXCEPT ![user] = 5]
Pay(amount) == n = 1 /\ n' = 2 /\ cash' = [cash EXCEPT ![1] = amount]
Next == Join(1) \/ Pay(1)
Inv == n < 2`, expected: "user = 1: Join; ?: Pay(1)"},
		"numbers of different kinds": {spec: `VARIABLES a, b
Init == a = <<0>> /\ b = <<0>>
A(i) == a' = [a EXCEPT ![i] = 1] /\ UNCHANGED b
B(j) == a = <<1>> /\ b' = [b EXCEPT ![j] = 1] /\ UNCHANGED a
Next == A(1) \/ B(1)
Inv == b = <<0>>`, expected: "i = 1: A; j = 1: B"},
		"a set that only grows": {spec: `VARIABLES sent, st
Init == sent = {} /\ st = [r \in {"r"} |-> 0]
Ping(s, r) == st[r] = 0 /\ sent' = sent \cup {[type |-> "ping", src |-> s, dst |-> r]} /\ UNCHANGED st
Pong(m) == st' = [st EXCEPT ![m.dst] = 1] /\ UNCHANGED sent
Next == Ping("s", "r") \/ \E m \in sent : Pong(m)
Inv == st["r"] = 0`, expected: `"s": Ping("r"); "r": Pong; ping 1 to [2], dropped 0`},
		"a bag that loses a message": {spec: `VARIABLE msgs
M == [from |-> 1, to |-> 2, term |-> 3]
Init == msgs = <<>>
Send(i) == msgs = <<>> /\ msgs' = M :> 1
Drop(m) == msgs' = m :> 0
Next == Send(1) \/ \E m \in DOMAIN msgs : Drop(m)
Inv == \A m \in DOMAIN msgs : msgs[m] > 0`, expected: "i = 1: Send; ?: Drop; (term: 3) 1 to [], dropped 2"},
		"a log of messages, and a counted loss": {spec: `VARIABLES msgs, oldMsgs, losses
Init == msgs = {} /\ oldMsgs = {} /\ losses = 0
Send == msgs' = {[from |-> "a", to |-> "b", type |-> "hi"]} /\ UNCHANGED <<oldMsgs, losses>>
Lose == \E m \in msgs : msgs' = {} /\ oldMsgs' = {m} /\ losses' = 1
Next == Send \/ Lose
Inv == losses = 0`, expected: `"a": Send; ?: Lose; hi 1 to [], dropped 2`},
		"a parameter that is the sender": {spec: `VARIABLES msgs, st, acks
Init == msgs = {} /\ st = <<0>> /\ acks = <<0>>
Vote(r) == st' = [st EXCEPT ![r] = 1] /\ msgs' = {[voter |-> r]} /\ UNCHANGED acks
Count(r) == [voter |-> r] \in msgs /\ acks' = [acks EXCEPT ![r] = 1] /\ UNCHANGED <<msgs, st>>
Next == Vote(1) \/ Count(1)
Inv == acks = <<0>>`, expected: "r = 1: Vote; ?: Count(1); (voter: 1) 1 to [2], dropped 0"},
		"the witness of a guard": {spec: `VARIABLE ttl
Init == ttl = <<1, 1>>
Tick == (\E r \in 1..2 : ttl[r] > 0) /\ ttl' = [r \in 1..2 |-> 0]
Next == Tick
Inv == ttl[1] = 1`, expected: "?: Tick"},
		"queues": {spec: `VARIABLES inbox, st
Init == inbox = [p \in 1..2 |-> <<>>] /\ st = [p \in 1..2 |-> 0]
Put(p) == st[p] = 0 /\ st' = [st EXCEPT ![p] = 1] /\ inbox' = [inbox EXCEPT ![2] = Append(@, "hi")]
Get(p) == inbox[p] # <<>> /\ st' = [st EXCEPT ![p] = 2] /\ inbox' = [inbox EXCEPT ![p] = Tail(@)]
Next == Put(1) \/ Get(2)
Inv == st[2] = 0`, expected: `p = 1: Put; p = 2: Get; "hi" 1 to [2], dropped 0`},
		"no evidence":      {spec: unconventionalSpec, expected: `?: Ask("x"); ?: Answer`},
		"--process":        {unconventionalSpec, `"x": Ask; ?: Answer`, diagram.Options{Processes: []string{"who"}}},
		"--messages":       {unconventionalSpec, `"x": Ask; "y": Answer; (v: 7) 1 to [2], dropped 0`, diagram.Options{Messages: []string{"wire:a:b"}}},
		"a wrong variable": {unconventionalSpec, `--messages: the spec has no variable "wires"; did you mean wire?`, diagram.Options{Messages: []string{"wires"}}},
		"a wrong process":  {unconventionalSpec, `--process: no action has the parameter or bound variable "thread"`, diagram.Options{Processes: []string{"thread"}}},
	} {
		if actual := formatDiagram(t, test.spec, test.options); actual != test.expected {
			t.Errorf("%s:\ngot      %s\nexpected %s", name, actual, test.expected)
		}
	}
}
