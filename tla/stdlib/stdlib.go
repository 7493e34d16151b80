// Package stdlib embeds the built-in modules: the standard ones, the common Community Modules and TLAPS's library.
//
// They are TLA+ files with two conventions. Each may use every primitive without importing it. A CONSTANT exports the
// primitive of that name or, if there is none, an operator whose evaluation is an unsupported-feature error.
package stdlib

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"bmc/tla/source"
	"bmc/tla/syntax"
)

//go:embed modules/*.tla
var files embed.FS

var standard = []string{"Naturals", "Integers", "Sequences", "FiniteSets", "TLC", "Bags", "Reals"}

// IsStandard reports whether the module is one of those in Specifying Systems.
func IsStandard(module string) bool { return slices.Contains(standard, module) }

// File is the text of a built-in module, or nil if there is none of that name.
func File(module string) *source.File {
	text, err := files.ReadFile("modules/" + module + ".tla")
	if err != nil {
		return nil
	}
	// RealTime declares a variable, so it is instantiated like a user's module.
	return &source.File{Name: "built-in/" + module + ".tla", Text: string(text), Builtin: module != "RealTime"}
}

// Names lists the built-in modules, the standard ones first. It omits internal modules, whose names start with _.
func Names() []string {
	names := slices.Clone(standard)
	entries, _ := files.ReadDir("modules") // an embedded directory cannot fail to be read
	for _, entry := range entries {
		if name := strings.TrimSuffix(entry.Name(), ".tla"); !IsStandard(name) && name[0] != '_' {
			names = append(names, name)
		}
	}
	return names
}

// FindExporter is the first built-in module that defines name, or "".
func FindExporter(name string) string { return getExporters()[name] }

var getExporters = sync.OnceValue(func() map[string]string {
	exporters := map[string]string{}
	for _, module := range slices.Backward(Names()) {
		parsed, err := syntax.Parse(File(module))
		if err != nil {
			continue
		}
		for _, unit := range parsed.Units {
			switch unit := unit.(type) {
			case *syntax.Declaration:
				exporters[unit.Text] = module
			case *syntax.Definition:
				if !unit.Local {
					exporters[unit.Name.Text] = module
				}
			}
		}
	}
	return exporters
})
