package replay

import (
	"errors"
	"slices"

	"bmc/tla/coverpoint"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// allParameters is the index of an argumentFilter whose elements are tuples of all arguments.
const allParameters = -1

// maxScannedSize is the size up to which comparing each element of a set is faster than a membership test.
const maxScannedSize = 8

// callSelector restricts Next to the calls that have the name and the arguments of a log entry.
//
// It compares arguments in the evaluator's Chooser. If an argument is the variable of an \E, only the matching elements
// of its set are tried, so the set may be infinite. Other arguments become the only element of a further \E.
type callSelector struct {
	matcher    *matcher
	sites      []coverpoint.CallSite
	isComplete bool
	actions    map[callKey][]ir.Action
	// filters identifies the sets of those \E by their address, and sitesByExpr the expressions of the actions.
	filters     map[*ir.Expr]argumentFilter
	sitesByExpr map[*ir.Expr]coverpoint.CallSite

	// args is that of the current entry.
	args                 value.Value
	hasComparedArguments bool
	buffer               []value.Value // holds the result of the chooser, which the evaluator copies
	// onFilter, if not nil, receives the elements that each filter accepts.
	onFilter func(filter argumentFilter, set *ir.Expr, accepted []value.Value)
}

type callKey struct {
	name    string
	hasArgs bool
}

// argumentFilter says that the elements of a set are arguments for the parameter of def at index.
type argumentFilter struct {
	def   *ir.Def
	index int
}

// newCallSelector replaces the chooser of step 1 of m.
func newCallSelector(m *matcher) *callSelector {
	s := &callSelector{
		matcher: m, isComplete: true,
		actions: map[callKey][]ir.Action{}, filters: map[*ir.Expr]argumentFilter{}, sitesByExpr: map[*ir.Expr]coverpoint.CallSite{},
	}
	if m.model.Next != nil {
		s.sites, s.isComplete = coverpoint.ListCallSites(m.model.Next)
	}
	m.choices[1] = s.newChooser(m.choices[1])
	return s
}

// errTooManyCalls is the reason why an action that callSelector lacks may exist.
var errTooManyCalls = errors.New("the calls of Next are too many to list")

// selectActions returns the actions that may make the step of entry, and makes it the current entry.
func (s *callSelector) selectActions(entry *LogEntry) []ir.Action {
	s.args, s.hasComparedArguments = entry.Args, false
	if !entry.namesStep() {
		return s.matcher.model.Actions
	}
	key := callKey{entry.Action, entry.Args != value.None}
	actions, isKnown := s.actions[key]
	if !isKnown {
		actions = s.buildActions(key)
		s.actions[key] = actions
	}
	if !key.hasArgs {
		return actions
	}
	lacksParameters := func(action ir.Action) bool { return !s.fitsParameters(action.Def) }
	if slices.ContainsFunc(actions, lacksParameters) {
		return slices.DeleteFunc(slices.Clone(actions), lacksParameters)
	}
	return actions
}

func (s *callSelector) buildActions(key callKey) (actions []ir.Action) {
	for _, site := range s.sites {
		if key.name == "" || key.name == site.Def.Name {
			actions = append(actions, s.buildAction(site, key.hasArgs))
		}
	}
	if actions == nil && !key.hasArgs {
		return s.matcher.actionsByName[key.name] // a label with its arguments
	}
	return actions
}

func (s *callSelector) buildAction(site coverpoint.CallSite, hasArgs bool) ir.Action {
	action := newSiteAction(site)
	if !hasArgs {
		return action
	}
	filterCount := 0
	addFilter := func(set *ir.Expr, index int) *ir.Expr {
		copied := new(*set)
		s.filters[copied] = argumentFilter{site.Def, index}
		filterCount++
		return copied
	}
	replaceArgumentSets(action.Expr, site, addFilter)
	if filterCount < len(site.Call.Args) {
		exposed, set := exposeArguments(s.matcher.model.Store, site)
		action.Expr, s.filters[set] = exposed, argumentFilter{site.Def, allParameters}
		replaceArgumentSets(action.Expr, site, addFilter)
	}
	s.sitesByExpr[action.Expr] = site
	return action
}

// replaceArgumentSets modifies embedded, a new result of site.Embed. It calls replace for the set of each \E whose variable
// is the argument at index.
func replaceArgumentSets(embedded *ir.Expr, site coverpoint.CallSite, replace func(set *ir.Expr, index int) *ir.Expr) {
	indicesByLocal := map[*ir.Local]int{}
	for i := range site.Call.Args {
		if arg := site.Call.Arg(i).Unfold(); arg.Op == ir.LocalRef {
			indicesByLocal[arg.Local] = i
		}
	}
	ir.Walk(embedded, func(x *ir.Expr) bool {
		for i, bound := range x.Bounds {
			if index, isArgument := indicesByLocal[bound.Local]; isArgument && bound.Set != nil {
				x.Bounds = slices.Clone(x.Bounds)
				x.Bounds[i].Set = replace(bound.Set, index)
			}
		}
		return x.Def == nil
	})
}

// fitsParameters reports whether s.args has one argument for each parameter of def, or names only its parameters.
func (s *callSelector) fitsParameters(def *ir.Def) bool {
	store := s.matcher.model.Store
	if store.IsSeq(s.args) {
		return len(store.Values(s.args)) == len(def.Params)
	}
	return !slices.ContainsFunc(store.Elems(store.Domain(s.args)), func(key value.Value) bool {
		return !slices.ContainsFunc(def.Params, func(param *ir.Local) bool { return param.Name == store.FormatUnquoted(key) })
	})
}

// getArgument returns the logged argument for the parameter of def at index, or the wildcard.
func (s *callSelector) getArgument(def *ir.Def, index int) value.Value {
	store := s.matcher.model.Store
	if store.IsSeq(s.args) {
		return store.Values(s.args)[index]
	}
	if argument, isLogged := store.Apply(s.args, store.String(def.Params[index].Name)); isLogged {
		return argument
	}
	return s.matcher.saved.wildcard
}

func (s *callSelector) accepts(filter argumentFilter, element value.Value) bool {
	store, saved := s.matcher.model.Store, s.matcher.saved
	if filter.index != allParameters {
		return saved.MatchesValue(store, s.getArgument(filter.def, filter.index), element)
	}
	for i, actual := range store.Values(element) {
		if actual != saved.wildcard && !saved.MatchesValue(store, s.getArgument(filter.def, i), actual) {
			return false
		}
	}
	return true
}

// newChooser returns a chooser that applies the filters, and uses sample for the other sets.
func (s *callSelector) newChooser(sample eval.Chooser) eval.Chooser {
	return func(set *ir.Expr, elements value.Value) ([]value.Value, bool) {
		s.matcher.savedStates[0] = s.matcher.states[0] // sample reads it
		filter, isFiltered := s.filters[set]
		if !isFiltered {
			return sample(set, elements)
		}
		s.hasComparedArguments = true
		accepted := s.buffer[:0]
		for _, element := range s.listElements(filter, set, elements, sample) {
			if s.accepts(filter, element) {
				accepted = append(accepted, element)
			}
		}
		s.buffer = accepted
		if s.onFilter != nil {
			s.onFilter(filter, set, accepted)
		}
		return accepted, true
	}
}

// listElements returns values among which are the elements that filter accepts, unless it has to call sample.
func (s *callSelector) listElements(filter argumentFilter, set *ir.Expr, elements value.Value, sample eval.Chooser) []value.Value {
	store, logged := s.matcher.model.Store, value.None
	if filter.index != allParameters {
		logged = s.getArgument(filter.def, filter.index)
	}
	switch {
	case elements.Kind() == value.KindSet && len(store.Elems(elements)) <= maxScannedSize:
		return store.Elems(elements)
	case logged.Kind() == value.KindInt, logged.Kind() == value.KindBool:
		return keepMembers(store, []value.Value{logged}, elements)
	case elements.Kind() == value.KindSet:
		return store.Elems(elements)
	case logged.Kind() == value.KindString:
		interpretations := []value.Value{logged, store.Model(store.Text(logged))}
		if number, err := store.ParseInt(store.Text(logged), 10); err == nil {
			interpretations = append(interpretations, number)
		}
		return keepMembers(store, interpretations, elements)
	}
	if samples, isSampled := sample(set, elements); isSampled {
		return append(samples, keepMembers(store, appendComponents(nil, store, logged, value.None), elements)...)
	}
	forced, err := store.Force(elements)
	if err != nil {
		s.matcher.sampledSet = set
		return nil
	}
	return store.Elems(forced)
}
