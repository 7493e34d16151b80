package config

import (
	"maps"
	"slices"

	"bmc/tla/source"
)

// ListKeywords returns the sorted keywords that start a section.
func ListKeywords() []string {
	p := &parser{config: &Config{}}
	p.defineSections()
	return slices.Sorted(maps.Keys(p.sections))
}

// SuggestKeyword returns a hint if word may be a misspelled keyword, or "".
func SuggestKeyword(word string) string { return source.Suggest(word, ListKeywords()) }
