package report

import (
	"strings"

	"bmc/tla/ir"
)

// ExtractComment returns the comment that ends on the line above def, as one paragraph.
func ExtractComment(def *ir.Def) string {
	if def == nil || def.Span.File == nil {
		return ""
	}
	span := def.Span
	precedingText := span.File.Text[:strings.LastIndexByte(span.File.Text[:span.Start], '\n')+1]
	var words []string
	for nestingDepth := 0; precedingText != ""; {
		start := strings.LastIndexByte(precedingText[:len(precedingText)-1], '\n') + 1
		line := strings.TrimSpace(precedingText[start:])
		precedingText = precedingText[:start]
		text, isLine := strings.CutPrefix(line, `\*`)
		if strings.Contains(line, "END TRANSLATION") || !isLine && nestingDepth == 0 && !strings.HasSuffix(line, "*)") {
			break
		}
		if !isLine {
			nestingDepth += strings.Count(line, "*)") - strings.Count(line, "(*")
			if nestingDepth == 0 && !strings.HasPrefix(line, "(*") {
				break // the comment belongs to the code before it
			}
			text = strings.TrimSuffix(strings.TrimPrefix(line, "(*"), "*)")
		}
		words = append(strings.Fields(strings.Trim(text, "* \t")), words...)
	}
	return strings.Join(words, " ")
}

// SummarizeComment returns the comment of def, or only its first sentence if the comment is longer than lineWidth.
func SummarizeComment(def *ir.Def) string {
	comment := ExtractComment(def)
	if first, _, more := strings.Cut(comment, ". "); more && len(comment) > lineWidth {
		comment = first + "."
	}
	return Truncate(comment, lineWidth)
}
