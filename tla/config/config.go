// Package config parses TLC's configuration files. It does not depend on the spec that a config refers to.
package config

import (
	"bmc/tla/source"
	"bmc/tla/syntax"
	"bmc/tla/value"
)

// Name names a definition of the root module, or one reached through instances: I!Op.
type Name = syntax.Name

// Config is the content of a .cfg file. A Name that the file omits has empty Text.
type Config struct {
	// Start is the beginning of the file.
	Start source.Span

	Init, Next, Specification Name
	View, Symmetry, Alias     Name

	Invariants, Properties         []Name
	Constraints, ActionConstraints []Name
	Overrides                      []Override
	CheckDeadlock                  bool

	// These apply to a whole search.
	Postconditions, Possible []Name
	Periodic                 Name

	// ModelValues holds the model values by name.
	ModelValues map[string]value.Value
}

// Override replaces a constant or a definition: `Name(Args) = [Module] Value`, or `Name <- [Module] Replacement`.
type Override struct {
	Name, Module Name
	Args         []value.Value
	Value        value.Value // None when there is a Replacement
	Replacement  Name
}
