package ir

import "slices"

// Derive computes x.Level, x.Effects and x.Free from x's children and definition, which must already be derived.
func (x *Expr) Derive() {
	x.Level = x.deriveLevel()
	x.Effects = x.deriveEffects()
	x.Free = x.deriveFree()
}

// Derive sets d's Captures from its body.
func (d *Def) Derive() { d.Captures = removeLocals(d.Body.Free, d.Params...) }

func (x *Expr) deriveLevel() Level {
	level := ConstantLevel
	switch x.Op {
	case VarRef, MappedVariable, SearchLevel, Enabled:
		return StateLevel
	case Seeded:
		return ConstantLevel
	case Random, Register, SearchValue, AnyKey, CounterExample, External:
		level = StateLevel
	case Prime, Unchanged, Compose:
		return ActionLevel
	case Always, Eventually, LeadsTo, WeakFair, StrongFair:
		return TemporalLevel
	case Call, Operator:
		level = x.Def.Body.Level
	case Unsupported: // the creator of the node sets TemporalLevel where it applies
		level = x.Level
	}
	for _, bound := range x.Bounds {
		if bound.Set != nil {
			level = max(level, bound.Set.Level)
		}
	}
	for i, arg := range x.Args {
		if x.Op == Call && arg.Level == ActionLevel && level < ActionLevel && isReadOnlyUnderEnabled(x.Def, x.Def.Params[i], map[*Local]bool{}) {
			level = StateLevel
			continue
		}
		level = max(level, arg.Level)
	}
	return level
}

// isReadOnlyUnderEnabled reports whether def reads param only under ENABLED, which turns an action into a state
// predicate.
func isReadOnlyUnderEnabled(def *Def, param *Local, seen map[*Local]bool) bool {
	if seen[param] {
		return true // a read outside ENABLED would already have ended the search
	}
	seen[param] = true
	only := true
	Walk(def.Body, func(x *Expr) bool {
		switch {
		case x.Op == Enabled || !x.Reads(param):
			return false
		case x.Op == Call && !x.Def.Recursive && !slices.Contains(x.Def.Captures, param):
			for i, arg := range x.Args {
				only = only && (!arg.Reads(param) || isReadOnlyUnderEnabled(x.Def, x.Def.Params[i], seen))
			}
			return false
		case x.Local == param:
			only = false
		}
		return only
	})
	return only
}

func (x *Expr) deriveFree() []*Local {
	var free []*Local
	for i, arg := range x.Args {
		if x.Op == Except && i == len(x.Args)-1 {
			free = unionLocals(free, removeLocals(arg.Free, x.Local))
		} else {
			free = unionLocals(free, arg.Free)
		}
	}
	switch x.Op {
	case LocalRef, CallLocal:
		free = unionLocals(free, []*Local{x.Local})
	case Call, Operator:
		free = unionLocals(free, x.Def.Captures)
	}
	for _, bound := range x.Bounds {
		free = removeLocals(removeLocals(free, bound.Local), bound.Parts...)
	}
	for _, bound := range x.Bounds {
		if bound.Set != nil {
			free = unionLocals(free, bound.Set.Free)
		}
	}
	return free
}

// unionLocals returns the union of a and b. The result may alias an input; neither input is modified.
func unionLocals(a, b []*Local) []*Local {
	if len(a) == 0 {
		return b
	}
	for _, local := range b {
		if !slices.Contains(a, local) {
			a = append(slices.Clip(a), local)
		}
	}
	return a
}

// removeLocals returns list without the removed locals. The result may alias list, which is not modified.
func removeLocals(list []*Local, removed ...*Local) []*Local {
	isRemoved := func(local *Local) bool { return slices.Contains(removed, local) }
	if !slices.ContainsFunc(list, isRemoved) {
		return list
	}
	list = slices.DeleteFunc(slices.Clone(list), isRemoved)
	if len(list) == 0 {
		return nil
	}
	return slices.Clip(list)
}
