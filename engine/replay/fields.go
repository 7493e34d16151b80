package replay

import (
	"slices"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// mayShowAlias reports whether a saved state may be the record of the ALIAS, as it is in TLC's JSON.
func (m *matcher) mayShowAlias() bool { return m.saved.IsUntyped && m.model.Alias != nil }

// isDetermined reports whether no state except m.savedStates[step] matches the saved one.
func (m *matcher) isDetermined(step int) bool {
	isAmbiguous := func(v value.Value) bool { return !m.saved.isUnambiguous(m.model.Store, v) }
	return !m.mayShowAlias() && !slices.ContainsFunc(m.savedStates[step], isAmbiguous)
}

// matchesState reports whether state, as the successor of m.states[step-1], is consistent with the trace.
func (m *matcher) matchesState(step int, savedState, state eval.State) bool {
	switch {
	case !m.mayShowAlias():
		return slices.EqualFunc(savedState, state, func(saved, actual value.Value) bool {
			return saved == value.None || m.saved.MatchesValue(m.model.Store, saved, actual)
		})
	case m.model.Alias.Level < ir.ActionLevel:
		return m.matchesAliasOrVariables(step, state, state)
	case step > 0 && !m.matchesAliasOrVariables(step-1, m.states[step-1], state):
		return false
	}
	// The ALIAS reads the next state, so each record is compared one step later. The last state is its own next state,
	// unless it closes a loop.
	last := len(m.saved.Steps) - 1
	return step < last || m.saved.Loops && m.saved.Loop < last || m.matchesAliasOrVariables(step, state, state)
}

// matchesAliasOrVariables compares the saved state with the record of the ALIAS if they have the same field names, and
// otherwise with the variables. If the names are also exactly those of the variables, either may match.
func (m *matcher) matchesAliasOrVariables(step int, now, next eval.State) bool {
	store, fields, savedState := m.model.Store, m.saved.Steps[step].State, m.savedStates[step]
	if record := m.aliases.evaluateAlias(now, next, step); record != value.None {
		entries := listEntries(store, record)
		hasSameNames, hasSameValues := len(entries) == len(fields), true
		for _, entry := range entries {
			saved, isSaved := fields[store.Text(entry[0])]
			hasSameNames = hasSameNames && isSaved
			hasSameValues = hasSameValues && isSaved && m.saved.MatchesValue(store, saved, entry[1])
		}
		m.showsAlias = m.showsAlias || hasSameNames
		areVariables := len(fields) == len(savedState) && !slices.Contains(savedState, value.None)
		if hasSameNames && (hasSameValues || !areVariables) {
			return hasSameValues
		}
	}
	return len(m.listMismatches(savedState, now)) == 0
}

// listMismatches returns the indices of the variables whose saved value does not match that in state.
func (m *matcher) listMismatches(savedState, state eval.State) (variables []int) {
	for i, v := range savedState {
		if v != value.None && !m.saved.MatchesValue(m.model.Store, v, state[i]) {
			variables = append(variables, i)
		}
	}
	return variables
}
