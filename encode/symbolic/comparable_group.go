package symbolic

import (
	"slices"

	"bmc/tla/value"
)

// comparableGroup is a list of pairwise comparable constants in TLC's order. Tables that share most of their keys share
// a group, so that each table need not be sorted.
type comparableGroup struct{ members []value.Value }

// maxInsertedKeys is the maximum number of keys of one table that are inserted into an existing group.
const maxInsertedKeys = 32

// areKeysComparable reports whether the constant keys of the tables are known to belong to one comparableGroup.
func (a *Algebra) areKeysComparable(tables ...*Table) bool {
	largest := slices.MaxFunc(tables, func(s, t *Table) int { return s.ConstantCount - t.ConstantCount })
	if largest.ConstantCount == 0 {
		return true
	}
	group := largest.Entries[largest.ConstantCount/2].Key.comparableGroup
	if group == nil || !a.addToGroup(group, largest) {
		group = &comparableGroup{}
		for _, entry := range a.Ordered(largest)[:largest.ConstantCount] {
			group.members = append(group.members, entry.Key.Constant)
		}
		if a.Store.CheckSorted(group.members) != nil {
			return false
		}
		for _, entry := range largest.Entries[:largest.ConstantCount] {
			entry.Key.comparableGroup = group
		}
	}
	return !slices.ContainsFunc(tables, func(t *Table) bool { return t != largest && !a.addToGroup(group, t) })
}

// addToGroup adds the constant keys of t to group. It returns false if a key is incomparable with a member, or if more
// than maxInsertedKeys are new.
func (a *Algebra) addToGroup(group *comparableGroup, t *Table) bool {
	if t.comparableGroup == group {
		return true
	}
	insertedCount := 0
	for _, entry := range t.Entries[:t.ConstantCount] {
		if entry.Key.comparableGroup == group {
			continue
		}
		index, found, err := a.Store.Search(group.members, entry.Key.Constant)
		if !found {
			insertedCount++
			if err != nil || insertedCount > maxInsertedKeys {
				return false
			}
			group.members = slices.Insert(group.members, index, entry.Key.Constant)
		}
		entry.Key.comparableGroup = group
	}
	t.comparableGroup = group
	return true
}
