package diagram

import (
	"cmp"
	"slices"

	"bmc/engine/replay"
	"bmc/internal/lazyregexp"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// processParameterPattern matches the names that say that a parameter is a process.
var processParameterPattern = lazyregexp.New(`(?i)^(self|pid|proc|process|node|server|client|thread|worker|replica|actor|peer|broker)$`)

// addressKind is the kind of a process that only the address of a message identifies.
const addressKind = "#address"

// identity is a process as one step identifies it. The zero identity is no process.
type identity struct {
	value value.Value
	// kind is a variable that the process indexes, or else its parameter. It tells worker 1 from account 1.
	kind string
}

// processKey is equal for the identities of one process.
type processKey identity

type parameter struct {
	body  *ir.Expr
	local *ir.Local
}

type processFinder struct {
	model   *ir.Model
	store   *value.Store
	options Options
	// indexedVariables caches listIndexedVariables.
	indexedVariables map[parameter][]string
	// parentKinds is a union-find forest of the kinds that one process has had.
	parentKinds map[string]string
	// named has each identity that a parameter gave, with the name of that parameter.
	named      []identity
	paramNames map[identity]string
	// kindsByValue has a kind of each value that is a process.
	kindsByValue map[value.Value]string
}

func newProcessFinder(model *ir.Model, options Options) *processFinder {
	return &processFinder{
		model: model, store: model.Store, options: options, indexedVariables: map[parameter][]string{},
		parentKinds: map[string]string{}, paramNames: map[identity]string{}, kindsByValue: map[value.Value]string{},
	}
}

func (p *processFinder) findKind(kind string) string {
	for p.parentKinds[kind] != "" {
		kind = p.parentKinds[kind]
	}
	return kind
}

// newIdentity returns the process v, and merges kinds. paramName may be empty.
func (p *processFinder) newIdentity(v value.Value, paramName string, kinds ...string) identity {
	id := identity{v, kinds[0]}
	for _, kind := range kinds[1:] {
		if root, other := p.findKind(id.kind), p.findKind(kind); root != other {
			p.parentKinds[other] = root
		}
	}
	if paramName != "" && p.paramNames[id] == "" {
		p.paramNames[id] = paramName
		p.named = append(p.named, id)
	}
	p.kindsByValue[v] = id.kind
	return id
}

// getKey ignores the kind of a string or a model value, which identifies a process on its own.
func (p *processFinder) getKey(id identity) processKey {
	if id.value.Kind() != value.KindInt {
		return processKey{value: id.value}
	}
	return processKey{id.value, p.findKind(id.kind)}
}

func (p *processFinder) getParameterName(id identity) string {
	for _, other := range p.named {
		if p.findKind(other.kind) == p.findKind(id.kind) {
			return p.paramNames[other]
		}
	}
	return "process"
}

// identifyStep returns the process of a step. The evidence is, in order: Options.Processes, the key at which the step
// changes pc, the addresses of its messages, and its parameters.
func (p *processFinder) identifyStep(trace []replay.Step, step int, events stepEvents) identity {
	if step == 0 {
		return identity{}
	}
	call, changedKeys := trace[step].Call, p.findChangedKeys(trace[step-1], trace[step])
	byParameter := p.findProcessParameter(call)
	isBound := func(v value.Value) bool { return findBinding(call, v) != nil }
	var v value.Value
	kinds := []string{addressKind}
	switch address := events.findAddress(isBound); {
	case len(p.options.Processes) > 0 && byParameter != nil:
		v, kinds = byParameter.Value, p.listKinds(call, byParameter)
	case isAddress(p.store, changedKeys["pc"]):
		v, kinds = changedKeys["pc"], []string{"pc"}
	case isAddress(p.store, address) && (byParameter == nil || isBound(address)):
		v = address
	case byParameter != nil:
		v, kinds = byParameter.Value, p.listKinds(call, byParameter)
	default:
		return identity{}
	}
	if events.findAddress(isBound) == v {
		kinds = append(kinds, addressKind)
		for _, variable := range p.model.Vars {
			if changedKeys[variable.Name] == v {
				kinds = append(kinds, variable.Name)
			}
		}
	}
	if binding := findBinding(call, v); binding != nil {
		return p.newIdentity(v, binding.Local.Name, append(kinds, p.listIndexedVariables(getBody(call), binding.Local)...)...)
	}
	return p.newIdentity(v, "", kinds...)
}

func (p *processFinder) identifyCall(call replay.Call) identity {
	if binding := p.findProcessParameter(call); binding != nil {
		return p.newIdentity(binding.Value, binding.Local.Name, p.listKinds(call, binding)...)
	}
	return identity{}
}

// matchKnownProcess returns the process that the first parameter of call is, according to other steps. A number must
// also have the same parameter name.
func (p *processFinder) matchKnownProcess(call replay.Call) identity {
	if len(call.Args) == 0 || len(call.Bindings) == 0 || len(p.options.Processes) > 0 {
		return identity{}
	}
	first := call.Bindings[0]
	if kind, isKnown := p.kindsByValue[first.Value]; isKnown && first.Value.Kind() != value.KindInt {
		return identity{first.Value, kind}
	}
	for _, id := range p.named {
		if id.value == first.Value && p.paramNames[id] == first.Local.Name {
			return id
		}
	}
	return identity{}
}

// removeSelfReceipts clears the process of each action that would receive its own process's message, although the message
// is not addressed to it. The parameter of such an action, as in CoordinatorReceives(r), is the sender.
func (p *processFinder) removeSelfReceipts(trace []replay.Step, identities []identity, n *network) {
	isRefuted := map[string]bool{}
	messages, recipients := n.listMessages(identities)
	for i, m := range messages {
		for _, step := range m.ReceiveSteps {
			receiver := identities[step]
			isSender := receiver.value != value.None && receiver.value == identities[m.SendStep].value
			if isSender && recipients[i].value == value.None && receiver.kind != "pc" {
				isRefuted[trace[step].Call.Name] = true
			}
		}
	}
	for step := range trace {
		if isRefuted[trace[step].Call.Name] {
			identities[step] = identity{}
		}
	}
}

func findBinding(call replay.Call, v value.Value) *replay.Binding {
	if i := slices.IndexFunc(call.Bindings, func(b replay.Binding) bool { return b.Value == v }); i >= 0 {
		return &call.Bindings[i]
	}
	return nil
}

// findProcessParameter returns the binding that Options.Processes names. Without that option, it returns the first one
// whose name says that it is a process, or else the first binding if it indexes a variable.
func (p *processFinder) findProcessParameter(call replay.Call) *replay.Binding {
	for i, b := range call.Bindings {
		isNamed := slices.Contains(p.options.Processes, b.Local.Name) && b.Value != value.None
		if isNamed || len(p.options.Processes) == 0 && isAddress(p.store, b.Value) && processParameterPattern().MatchString(b.Local.Name) {
			return &call.Bindings[i]
		}
	}
	if len(p.options.Processes) > 0 || len(call.Bindings) == 0 {
		return nil
	}
	if first := &call.Bindings[0]; isAddress(p.store, first.Value) && len(p.listIndexedVariables(getBody(call), first.Local)) > 0 {
		return first
	}
	return nil
}

func (p *processFinder) listKinds(call replay.Call, binding *replay.Binding) []string {
	kinds := append([]string{"#" + binding.Local.Name}, p.listIndexedVariables(getBody(call), binding.Local)...)
	if binding.Local.Name == "self" {
		kinds = append(kinds, "pc")
	}
	return kinds
}

func getBody(call replay.Call) *ir.Expr {
	if call.Def == nil {
		return call.Expr
	}
	return call.Def.Body
}

// isAddress reports whether v can identify a process: it is a number, a string, a model value, or a tuple of those.
func isAddress(store *value.Store, v value.Value) bool {
	isAtom := func(v value.Value) bool {
		return v != value.None && slices.Contains([]value.Kind{value.KindInt, value.KindString, value.KindModel}, v.Kind())
	}
	return isAtom(v) || store.IsSeq(v) && len(store.Values(v)) > 1 && !slices.ContainsFunc(store.Values(v), func(item value.Value) bool { return !isAtom(item) })
}

// findChangedKeys returns the key of each variable that changes at exactly one key.
func (p *processFinder) findChangedKeys(before, after replay.Step) map[string]value.Value {
	keys := map[string]value.Value{}
	for i, variable := range p.model.Vars {
		old, now := before.State[i], after.State[i]
		if old == now || old.Kind() != value.KindFunc || now.Kind() != value.KindFunc || p.store.Domain(old) != p.store.Domain(now) {
			continue
		}
		var changed []value.Value
		for j, key := range p.store.Elems(p.store.Domain(old)) {
			if p.store.Values(old)[j] != p.store.Values(now)[j] {
				changed = append(changed, key)
			}
		}
		if len(changed) == 1 {
			keys[variable.Name] = changed[0]
		}
	}
	return keys
}

// listIndexedVariables returns the variables v for which body has v[local] or [v EXCEPT ![local] = e], also in the
// definitions to which it passes local.
func (p *processFinder) listIndexedVariables(body *ir.Expr, local *ir.Local) []string {
	if names, isKnown := p.indexedVariables[parameter{body, local}]; isKnown || body == nil {
		return names
	}
	p.indexedVariables[parameter{body, local}] = nil // ends a recursion
	var names []string
	isLocal := func(x *ir.Expr) bool { return x.Op == ir.LocalRef && x.Local == local }
	ir.Walk(body, func(x *ir.Expr) bool {
		switch x.Op {
		case ir.Apply, ir.Except:
			if variable := findRootVariable(x.Args[0]); variable != nil && isLocal(x.Args[1]) {
				names = append(names, variable.Name)
			}
		case ir.Call:
			for i, arg := range x.Args {
				if isLocal(arg) {
					names = append(names, p.listIndexedVariables(x.Def.Body, x.Def.Params[i])...)
				}
			}
		}
		return true
	})
	slices.SortFunc(names, cmp.Compare)
	names = slices.Compact(names)
	p.indexedVariables[parameter{body, local}] = names
	return names
}

// findRootVariable returns v if x is v, v' or an EXCEPT of v.
func findRootVariable(x *ir.Expr) *ir.Variable {
	for x.Op == ir.Prime || x.Op == ir.Except || x.Op == ir.MappedVariable {
		x = x.Args[0]
	}
	if x.Op != ir.VarRef {
		return nil
	}
	return x.Var
}
