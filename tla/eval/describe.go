package eval

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// This file builds the records in which TLC describes a spec, a run and a behavior to the spec itself.

// recordFields holds the values of a record by field name.
type recordFields map[string]value.Value

func (p *location) makeRecord(fields recordFields) value.Value {
	var keys, values []value.Value
	for _, name := range slices.Sorted(maps.Keys(fields)) { // a resumed search needs the same handles
		keys, values = append(keys, p.store.String(name)), append(values, fields[name])
	}
	return p.store.FuncOf(keys, values)
}

func (p *location) makeTuple(items ...value.Value) value.Value { return p.store.Tuple(items) }

// lookupParameter implements TLCGet for the keys whose values are constant.
func (p *location) lookupParameter(key value.Value) value.Value {
	name := p.getString(key)
	if property, isProperty := strings.CutPrefix(name, "-D"); isProperty {
		if text, isDefined := p.model.Host.LookupProperty(property); isDefined {
			return p.store.String(text)
		}
		return key
	}
	switch name {
	case "config":
		return p.makeRecord(p.describeConfig())
	case "spec":
		return p.makeRecord(p.describeSpec())
	case "revision": // that of an unreleased build of TLC
		return p.makeRecord(recordFields{
			"tag": p.store.String("development"), "count": value.Int(0), "timestamp": value.Int(0),
			"date": p.store.String("1970-01-01T00:00:00.0Z"), "calver": p.store.String("bmc"),
		})
	}
	p.fail("TLCGet(%v) has no value in this kind of run", key)
	return value.None
}

// describeConfig always reports one worker, because a search with stateful operators has one.
func (p *location) describeConfig() recordFields {
	host, store := p.model.Host, p.store
	fields := recordFields{
		"deadlock": value.Bool(!host.NoDeadlock), "worker": value.Int(1),
		"seed": store.String(strconv.FormatInt(host.Seed, 10)), "install": store.String(""),
	}
	if host.Simulation == nil {
		fields["mode"], fields["fingerprint"] = store.String("bfs"), store.String("0")
		return fields
	}
	fields["mode"], fields["aril"], fields["sched"] = store.String("simulate"), store.String("0"), store.String("random")
	fields["depth"], fields["traces"] = value.Int(host.Simulation.MaxSteps), value.Int(cmp.Or(host.Simulation.RunCount, -1))
	return fields
}

func (p *location) describeStatistics() recordFields {
	counts := p.Session.Statistics
	fields := recordFields{
		"duration": value.Int(int64(time.Since(p.model.Host.StartTime).Seconds())), "worker": value.Int(0),
		"generated": value.Int(counts.Generated), "diameter": value.Int(counts.Diameter),
	}
	if p.model.Host.Simulation != nil {
		fields["traces"], fields["diameter"] = value.Int(counts.Traces), value.Int(counts.Traces)
	} else {
		fields["distinct"], fields["initial"], fields["queue"] = value.Int(counts.Distinct), value.Int(counts.Initial), value.Int(counts.Queue)
	}
	return fields
}

func (p *location) describeSpec() recordFields {
	m := p.model
	var actions, variables []value.Value
	for i := range m.Actions {
		actions = append(actions, p.describeAction(&m.Actions[i]))
	}
	for _, variable := range m.Vars {
		variables = append(variables, p.makeRecord(p.describeName(variable.Name, variable.Span)))
	}
	checks := map[ir.CheckKind][]ir.Formula{}
	for _, check := range m.Checks {
		checks[check.Kind] = append(checks[check.Kind], check.Formula)
	}
	return recordFields{
		"inits": p.describeFormulas([]ir.Formula{m.Init}), "actions": p.store.Set(actions), "variables": p.store.Set(variables),
		"temporals": p.describeFormulas(m.Fairness), "impliedtemporals": p.describeFormulas(m.Liveness),
		"invariants": p.describeFormulas(checks[ir.EveryState]), "impliedinits": p.describeFormulas(checks[ir.InitialState]),
		"impliedactions": p.describeFormulas(checks[ir.EveryStep]),
		"constraints":    p.describeFormulas(m.Constraints), "actionconstraints": p.describeFormulas(m.ActionConstraints),
	}
}

func (p *location) describeFormulas(formulas []ir.Formula) value.Value {
	records := make([]value.Value, len(formulas))
	for i, formula := range formulas {
		records[i] = p.makeRecord(p.describeName(formula.Name, formula.GetBodySpan()))
	}
	return p.store.Set(records)
}

func (p *location) describeName(name string, span source.Span) recordFields {
	var first, last source.Position
	if span.File != nil {
		first, last = span.Begin(), span.Last()
	}
	return recordFields{"name": p.store.String(name), "location": p.makeRecord(recordFields{
		"beginLine": value.Int(int64(first.Line)), "beginColumn": value.Int(int64(first.Column)),
		"endLine": value.Int(int64(last.Line)), "endColumn": value.Int(int64(last.Column)),
		"module": p.store.String(span.GetModuleName()),
	})}
}

// describeAction describes Init if action is nil.
func (p *location) describeAction(action *ir.Action) value.Value {
	if action == nil {
		return p.makeRecord(p.describeName(p.model.Init.Name, p.model.Init.GetBodySpan()))
	}
	fields := p.describeName(action.Name, action.Span)
	if action.Module != "" {
		location := fields["location"]
		moduleIndex := p.store.Index(p.store.Domain(location), p.store.String("module"))
		fields["location"] = p.store.Replace(location, moduleIndex, p.store.String(action.Module))
	}
	if len(action.Args) > 0 {
		names := make([]value.Value, len(action.Args))
		for i := range names {
			names[i] = p.store.String(action.Params[i])
		}
		fields["parameters"], fields["context"] = p.store.Tuple(names), p.store.FuncOf(names, action.Args)
	}
	return p.makeRecord(fields)
}

func (p *location) describeState(state State) recordFields {
	fields := recordFields{}
	for i, variable := range p.model.Vars {
		fields[variable.Name] = state[i]
	}
	return fields
}

// describeTrace implements Trace in a state at depth.
func (p *location) describeTrace(depth int) value.Value {
	behavior := p.getBehavior(depth)
	if len(behavior) == 0 {
		p.fail("Trace has a value only in a state of a behavior")
	}
	p.countItems(len(behavior) * len(p.model.Vars))
	records := make([]value.Value, len(behavior))
	for i, step := range behavior {
		fields := p.describeState(step.State)
		if p.model.Host.Simulation != nil {
			fields["_action"] = p.describeAction(step.Action)
		}
		records[i] = p.makeRecord(fields)
	}
	return p.store.Tuple(records)
}

// describeCounterExample returns the graph of the session's counterexample, whose nodes are pairs <<number, state>>.
func (p *location) describeCounterExample() value.Value {
	steps, loop := p.Session.CounterExample, p.Session.Loop
	var nodes, edges []value.Value
	for i, step := range steps {
		node := p.makeTuple(value.Int(int64(i+1)), p.makeRecord(p.describeState(step.State)))
		if loop >= 0 && loop < i && i == len(steps)-1 {
			node = nodes[loop]
		}
		if i > 0 {
			edges = append(edges, p.makeTuple(nodes[i-1], p.describeAction(step.Action), node))
		}
		nodes = append(nodes, node)
	}
	if last := len(steps) - 1; loop >= 0 && loop == last {
		edges = append(edges, p.makeTuple(nodes[last], p.describeAction(steps[last].Action), nodes[last]))
	}
	return p.makeRecord(recordFields{"state": p.store.Set(nodes), "action": p.store.Set(edges)})
}
