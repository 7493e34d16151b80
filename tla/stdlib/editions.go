package stdlib

import (
	_ "embed"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"bmc/tla/source"
	"bmc/tla/syntax"
)

//go:embed editions.txt
var editions string

// javaOperators lists the operators that TLC implements in Java, for the modules that it implements only in part.
var javaOperators = map[string]string{
	"BagsExt":       "FoldBag",
	"Bitwise":       "Not shiftR & | ^^",
	"Combinatorics": "choose factorial",
	"FiniteSetsExt": "FoldSet Quantify kSubset",
	"Functions":     "AntiFunction FoldFunction FoldFunctionOnSet IsInjective",
	"SVG":           "NodeOfRingNetwork NodesOfDirectedMultiGraph PointOnLine SVGElemToString",
	"SequencesExt": `AllSubSeqs Contains FoldLeft FoldLeftDomain FoldRight FoldRightDomain FoldSeq IsPrefix
		LongestCommonPrefix RemoveFirst RemoveFirstMatch ReplaceAllSubSeqs ReplaceFirstSubSeq SelectInSeq SelectInSubSeq
		SelectLastInSeq SelectLastInSubSeq SetToSeq SetToSeqs Suffixes`,
	"VectorClocks": "CausalOrder",
}

// placeholderModules lists the modules whose TLA+ definitions are placeholders that do not state their meaning.
var placeholderModules = []string{
	"Naturals", "Integers", "Reals", "TLC", "CSV", "GraphViz", "IOUtils", "Json", "Randomization", "Statistics", "TLCExt",
}

// IsNative reports whether TLC overrides a definition with Java code, regardless of where the module's file comes
// from. That code can fold in a different order than the TLA+ definition.
func IsNative(module, name string) bool {
	return IsStandard(module) || HasPlaceholders(module) || slices.Contains(strings.Fields(javaOperators[module]), name)
}

// HasPlaceholders reports whether the published TLA+ definitions of a module are placeholders for Java code.
func HasPlaceholders(module string) bool { return slices.Contains(placeholderModules, module) }

// IsNondeterministic reports whether a definition is one of Apalache's operators that stand for any of several values.
// Its TLA+ definition gives only one of them.
func IsNondeterministic(module, name string) bool {
	return module == "Apalache" && (name == "Gen" || name == "Guess")
}

// IsPublished reports whether def has the same tokens as in some published version of module. It knows the native
// definitions, and those that they use.
func IsPublished(module string, def *syntax.Definition) bool {
	_, rest, _ := strings.Cut(editions, "\n"+module+" "+def.Name.Text+" ")
	line, _, _ := strings.Cut(rest, "\n")
	return slices.Contains(strings.Fields(line), ComputeFingerprint(def.Span))
}

// ComputeFingerprint returns the CRC-32 of the canonical spellings of the tokens in span, each followed by a space.
func ComputeFingerprint(span source.Span) string {
	var text []byte
	for token := range syntax.ScanTokens(span) {
		text = append(append(text, token.Text...), ' ')
	}
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(text))
}
