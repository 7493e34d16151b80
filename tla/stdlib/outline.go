package stdlib

import (
	_ "embed"
	"strings"

	"bmc/tla/syntax"
)

//go:embed order.txt
var order string

// GetOutline returns the imports, tokens and strings of TLC's own version of a built-in module. For the name "" it
// returns the tokens that TLC interns at startup.
func GetOutline(module string) *syntax.Module {
	_, rest, found := strings.Cut(order, "\n"+module+"\t")
	if !found {
		return &syntax.Module{}
	}
	line, _, _ := strings.Cut(rest, "\n")
	fields := strings.Split(line, "\t")
	return &syntax.Module{
		Extends: parseNames(fields[0]), Instanced: parseNames(fields[1]),
		TokenTexts: strings.Fields(fields[2]), Strings: strings.Fields(fields[3]),
	}
}

func parseNames(list string) (names []syntax.Name) {
	for text := range strings.FieldsSeq(list) {
		names = append(names, syntax.Name{Text: text})
	}
	return names
}
