// Package models holds the built-in models: ordinary specs and configs, embedded in the program.
package models

import (
	"embed"
	"path"
	"slices"
)

// FS holds the files that the models name.
//
//go:embed */*.tla */*.cfg
var FS embed.FS

// Model is a spec with one of its configs.
type Model struct {
	Name, Summary string
	// Spec and Config are paths in FS.
	Spec, Config string
}

// All lists the built-in models in display order.
func All() []Model {
	const leases, session = "leases/Leases.tla", "session/Session.tla"
	newModel := func(spec, name, summary string) Model {
		return Model{Name: name, Summary: summary, Spec: spec, Config: path.Join(path.Dir(spec), name+".cfg")}
	}
	return []Model{
		newModel(leases, "fencing", "Leases: a stale copy never overwrites a stored edit (holds)"),
		newModel(leases, "fencing-broken", "Leases: the same without the token check (fails in 16 steps)"),
		newModel(leases, "finding1", "Leases: an edit lands on a copy that is saving its last snapshot (fails in 10 steps)"),
		newModel(leases, "finding2", "Leases: an edit lands on a handle that is no longer listed (fails in 10 steps)"),
		newModel(leases, "finding3", "Leases: the tick drops a copy that was loaded again (fails in 17 steps)"),
		newModel(leases, "finding4", "Leases: a server serves its stale copy after a late renewal (fails in 21 steps)"),
		newModel(leases, "all-fixes", "Leases: with all four fixes no promised edit is lost (holds)"),
		newModel(session, "session-holdings", "Session: reconnecting from what the client holds (holds)"),
		newModel(session, "session-memory", "Session: the server's memory hides a lost push (fails in 3 steps)"),
		newModel(session, "session-memory-full", "Session: an expired session is sent everything again (fails in 4 steps)"),
	}
}

// Find returns the built-in model with the given name.
func Find(name string) (Model, bool) {
	all := All()
	if i := slices.IndexFunc(all, func(m Model) bool { return m.Name == name }); i >= 0 {
		return all[i], true
	}
	return Model{}, false
}
