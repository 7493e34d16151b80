package report

import (
	"fmt"
	"strings"

	"bmc/tla/value"
)

// The limits on the text of one value, in bytes. Values share their components in memory, so the text of a value can
// be exponentially larger than the value.
const (
	// MaxValueLength applies to text for people.
	MaxValueLength = 2000
	// MaxFullValueLength applies to --full and to text that scripts parse.
	MaxFullValueLength = 16 << 20
)

// lineWidth is the length above which a value is shown as one line per component.
const lineWidth = 100

// FormatValue returns v as TLA+. Text longer than limit bytes is truncated, and followed by the number of elements.
func FormatValue(store *value.Store, v value.Value, limit int) string {
	text, isComplete := store.FormatUpTo(limit, v)
	switch {
	case isComplete:
		return text
	case v.Kind() == value.KindSet:
		return fmt.Sprintf("%s (%s)", text, FormatCount(len(store.Elems(v)), "element"))
	case v.Kind() == value.KindFunc:
		return fmt.Sprintf("%s (%s)", text, FormatCount(len(store.Values(v)), "element"))
	}
	return text
}

// FormatSelector returns .field or [key], with a long key truncated.
func FormatSelector(store *value.Store, key value.Value) string {
	if text, isComplete := store.FormatUpTo(MaxValueLength, key); !isComplete {
		return "[" + text + "]"
	}
	return store.FormatSelector(key)
}

// formatList joins values with commas, and counts those that follow the first MaxValueLength bytes.
func formatList(store *value.Store, values []value.Value) string {
	var text strings.Builder
	for i, v := range values {
		if text.Len() > MaxValueLength {
			fmt.Fprintf(&text, " and %d more", len(values)-i)
			break
		}
		if i > 0 {
			text.WriteString(", ")
		}
		text.WriteString(FormatValue(store, v, MaxValueLength))
	}
	return text.String()
}

// Truncate limits text to width characters, including a final ellipsis.
func Truncate(text string, width int) string {
	if len(text) <= width {
		return text
	}
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-3]) + "..."
	}
	return text
}

// QuoteDOT quotes a label, in which Graphviz interprets both backslashes and HTML entities.
func QuoteDOT(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`).Replace(text) + `"`
}
