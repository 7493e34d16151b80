package source

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest returns the hint "did you mean X?" for the candidate with the smallest edit distance to name, or "" if all
// distances are too large.
func Suggest(name string, candidates []string) string {
	best, limit := "", min((len(name)+3)/4, 3)
	for _, candidate := range candidates {
		if lengthDifference := len(name) - len(candidate); lengthDifference > limit || -lengthDifference > limit || candidate == name {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if distance > 1 && len(name) == len(candidate) && isTransposition(name, candidate) {
			distance = 1
		}
		if distance <= limit && distance < len(name) {
			best, limit = candidate, distance-1
		}
	}
	if best == "" {
		return ""
	}
	return "did you mean " + best + "?"
}

// AppendSuggestion returns message, followed by the hint of Suggest if there is one.
func AppendSuggestion(message, name string, candidates []string) string {
	if suggestion := Suggest(name, candidates); suggestion != "" {
		return message + "; " + suggestion
	}
	return message
}

// isTransposition reports whether a and b, of equal length, differ only by a swap of two adjacent bytes.
func isTransposition(a, b string) bool {
	for i := range len(a) - 1 {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}
