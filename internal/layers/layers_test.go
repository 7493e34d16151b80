// Package layers_test checks the import rule of docs/architecture.md.
package layers_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the top-level directories from the highest layer to the lowest. A package may import its own directory
// and the directories of later rows.
var layers = [][]string{
	{"cmd", "bench", "examples"},
	{"tool"},
	{"tlc"},
	{"report"},
	{"bmc"},
	{"engine"},
	{"encode", "solver"},
	{"circuit", "tla", "models"},
	{"internal"},
}

// findLayer returns the top-level directory of a package of this module, and the index of its row in layers.
func findLayer(t *testing.T, importPath string) (directory string, index int) {
	directory = strings.Split(importPath, "/")[1]
	index = slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, directory) })
	if index < 0 {
		t.Fatalf("directory %s is in no layer", directory)
	}
	return directory, index
}

func TestPackagesImportOnlyLowerLayers(t *testing.T) {
	output, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "bmc/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	importCount := 0
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		directory, index := findLayer(t, paths[0])
		for _, imported := range paths[1:] {
			if !strings.HasPrefix(imported, "bmc/") {
				continue
			}
			importCount++
			importedDirectory, importedIndex := findLayer(t, imported)
			if importedDirectory != directory && importedIndex <= index {
				t.Errorf("%s imports %s, which is not in a lower layer", paths[0], imported)
			}
		}
	}
	if importCount == 0 {
		t.Fatal("go list reported no import within the module")
	}
}
