package replay

import (
	"fmt"
	"slices"

	"bmc/tla/value"
)

// Saved is a behavior read from a file. The format may not preserve the kinds of values, and variables may have been
// added to or removed from the spec since the file was written.
type Saved struct {
	Steps []SavedStep
	// Loops says that the last state repeats the one at step Loop.
	Loops bool
	Loop  int
	// IsExact says that the values are identical to the saved ones. Otherwise a string may represent a model value.
	IsExact bool
	// IsUntyped says that, in addition, a sequence may represent a set, and a key is the result of FormatUnquoted.
	IsUntyped bool
	// RequiresActions says that each step must be made by the action that it names, if the model has such an action.
	// Otherwise the names serve only to describe an impossible step.
	RequiresActions bool

	// wildcard is None except in a log, where it matches any value and a sequence may represent a function on 0..n.
	wildcard value.Value
	// omitsKeys says that a function other than a sequence may lack keys.
	omitsKeys bool
	// matchCache, if not nil, holds the results of MatchesValue for sets and functions.
	matchCache map[[2]value.Value]bool
}

// maxMatchCacheSize is the number of entries at which Saved.matchCache is cleared.
const maxMatchCacheSize = 1 << 14

// NewLogFormat returns a Saved with no steps that matches values as a log writes them. They must be in store.
func NewLogFormat(store *value.Store, hasWholeObjects bool) *Saved {
	return &Saved{IsUntyped: true, wildcard: GetWildcard(store), omitsKeys: !hasWholeObjects, matchCache: map[[2]value.Value]bool{}}
}

// GetWildcard returns the value that represents a null in a log. No spec can name it.
func GetWildcard(store *value.Store) value.Value { return store.Model("(any)") }

func (s *Saved) isLog() bool { return s.wildcard != value.None }

// SavedStep is a state, with the label or name of the action that produced it if the file has one.
type SavedStep struct {
	Action string
	// Args has the arguments of the action if the file has them, with None for one that is not a value.
	Args  []value.Value
	State map[string]value.Value
}

// MatchesValue reports whether saved may represent actual.
func (s *Saved) MatchesValue(store *value.Store, saved, actual value.Value) bool {
	switch {
	case saved == actual, saved == s.wildcard:
		return true
	case actual.IsNonCanonical():
		forced, err := store.Force(actual)
		if err == nil {
			return s.MatchesValue(store, saved, forced)
		}
		return s.IsUntyped && saved == store.String(store.Format(actual))
	case s.IsExact:
		return false
	case isText(saved) && isText(actual):
		return saved.Kind() != actual.Kind() && store.Text(saved) == store.Text(actual)
	case saved.Kind() == value.KindString && actual.Kind() == value.KindInt:
		return s.isLog() && store.Text(saved) == store.Format(actual) // many encoders quote 64-bit integers
	case saved.Kind() < value.KindSet || actual.Kind() < value.KindSet:
		return false
	case s.matchCache == nil:
		return s.matchesCompound(store, saved, actual)
	}
	key := [2]value.Value{saved, actual}
	matches, isCached := s.matchCache[key]
	if !isCached {
		matches = s.matchesCompound(store, saved, actual)
		if len(s.matchCache) == maxMatchCacheSize {
			clear(s.matchCache)
		}
		s.matchCache[key] = matches
	}
	return matches
}

// matchesCompound is MatchesValue for sets and functions.
func (s *Saved) matchesCompound(store *value.Store, saved, actual value.Value) bool {
	matchesElements := func(items, elements []value.Value) bool {
		return len(items) == len(elements) && hasMatching(len(items), len(elements), func(i, j int) bool { return s.MatchesValue(store, items[i], elements[j]) })
	}
	switch {
	case actual.Kind() == value.KindSet && saved.Kind() == value.KindSet:
		return matchesElements(store.Elems(saved), store.Elems(actual))
	case actual.Kind() == value.KindSet && s.IsUntyped && store.IsSeq(saved):
		return matchesElements(store.Values(saved), store.Elems(actual))
	case actual.Kind() != value.KindFunc || saved.Kind() != value.KindFunc:
		return false
	case s.matchesVariant(store, saved, actual):
		return true
	case !s.hasComparableSize(store, saved, actual):
		return false
	}
	savedDomain, savedValues := store.Unpack(saved)
	domain, values := store.Unpack(actual)
	if savedDomain == domain || s.isLog() && store.IsSeq(saved) && domain == store.Interval(0, int64(len(values)-1)) {
		return slices.EqualFunc(savedValues, values, func(saved, actual value.Value) bool { return s.MatchesValue(store, saved, actual) })
	}
	savedKeys, keys := store.Elems(savedDomain), store.Elems(domain)
	return hasMatching(len(savedKeys), len(keys), func(i, j int) bool {
		return s.matchesKey(store, savedKeys[i], keys[j]) && s.MatchesValue(store, savedValues[i], values[j])
	})
}

// hasComparableSize reports whether the function saved has as many keys as actual, or may have omitted some.
func (s *Saved) hasComparableSize(store *value.Store, saved, actual value.Value) bool {
	savedSize, size := len(store.Values(saved)), len(store.Values(actual))
	return savedSize == size || savedSize < size && s.omitsKeys && !store.IsSeq(saved)
}

// isUnambiguous reports whether saved represents no value except itself.
func (s *Saved) isUnambiguous(store *value.Store, saved value.Value) bool {
	isAmbiguous := func(part value.Value) bool { return !s.isUnambiguous(store, part) }
	switch {
	case saved == value.None:
		return false
	case s.IsExact, saved.Kind() == value.KindInt, saved.Kind() == value.KindBool:
		return true
	case saved.Kind() == value.KindSet:
		return !slices.ContainsFunc(store.Elems(saved), isAmbiguous)
	case saved.Kind() == value.KindFunc && !s.IsUntyped:
		return !isAmbiguous(store.Domain(saved)) && !slices.ContainsFunc(store.Values(saved), isAmbiguous)
	}
	return false
}

// overlayValue returns actual with each mismatching part replaced by that of saved. It appends a description of each
// such part to differences.
func (s *Saved) overlayValue(store *value.Store, path string, saved, actual value.Value, differences *[]string) value.Value {
	switch {
	case s.MatchesValue(store, saved, actual):
		return actual
	case s.IsUntyped && actual.IsSet() && store.IsSeq(saved):
		saved = store.Set(slices.Clone(store.Values(saved)))
	case saved.Kind() == value.KindFunc && actual.Kind() == value.KindFunc && s.hasComparableSize(store, saved, actual):
		var inner []string
		overlaid, unmatched := actual, listEntries(store, saved)
		for i, entry := range listEntries(store, actual) {
			if j := slices.IndexFunc(unmatched, func(candidate [2]value.Value) bool { return s.matchesKey(store, candidate[0], entry[0]) }); j >= 0 {
				overlaid = store.Replace(overlaid, i, s.overlayValue(store, path+store.FormatSelector(entry[0]), unmatched[j][1], entry[1], &inner))
				unmatched = slices.Delete(unmatched, j, j+1)
			}
		}
		if len(unmatched) == 0 && len(inner) > 0 {
			*differences = append(*differences, inner...)
			return overlaid
		}
	}
	origin := "trace"
	if s.isLog() {
		origin = "log"
	}
	*differences = append(*differences, fmt.Sprintf("%s = %.200s, where the %s has %.200s", path, store.Format(actual), origin, store.Format(saved)))
	return saved
}

func (s *Saved) matchesKey(store *value.Store, saved, actual value.Value) bool {
	return s.IsUntyped && saved.Kind() == value.KindString && store.Text(saved) == store.FormatUnquoted(actual) || s.MatchesValue(store, saved, actual)
}

func isText(v value.Value) bool { return v.Kind() == value.KindString || v.Kind() == value.KindModel }

func listEntries(store *value.Store, f value.Value) [][2]value.Value {
	pairs := make([][2]value.Value, len(store.Values(f)))
	for i, key := range store.Elems(store.Domain(f)) {
		pairs[i] = [2]value.Value{key, store.Values(f)[i]}
	}
	return pairs
}

// hasMatching reports whether each of savedCount items fits a distinct one of actualCount items. It searches for
// augmenting paths, because an item that omits parts may fit several. Its time is linear if both have the same order.
func hasMatching(savedCount, actualCount int, fits func(saved, actual int) bool) bool {
	const unmatched = -1
	savedByActual, lastVisitRoots := slices.Repeat([]int{unmatched}, actualCount), slices.Repeat([]int{unmatched}, actualCount)
	var assign func(saved, root int) bool
	assign = func(saved, root int) bool {
		for offset := range actualCount {
			if actual := (saved + offset) % actualCount; savedByActual[actual] == unmatched && fits(saved, actual) {
				savedByActual[actual] = saved
				return true
			}
		}
		for actual, assigned := range savedByActual {
			if assigned == unmatched || lastVisitRoots[actual] == root || !fits(saved, actual) {
				continue
			}
			lastVisitRoots[actual] = root
			isReassigned := assign(assigned, root)
			if isReassigned {
				savedByActual[actual] = saved
				return true
			}
		}
		return false
	}
	for saved := range savedCount {
		isAssigned := assign(saved, saved)
		if !isAssigned {
			return false
		}
	}
	return true
}
