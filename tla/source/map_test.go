package source

import (
	"strings"
	"testing"
)

func TestMap(t *testing.T) {
	original := &File{Name: "M.tla", Text: "a: await x > 1\n\ntail"}
	generated := &File{Name: "M.tla", Text: "a: await x > 1\npc = 0 /\\ x[self] > 1\n\ntail"}
	findLast := func(file *File, text string) Span {
		start := strings.LastIndex(file.Text, text)
		return Span{file, int32(start), int32(start + len(text))}
	}
	newMapping := func(kind MappingKind, text, origin string, children ...*Mapping) *Mapping {
		span := findLast(generated, text)
		return &Mapping{span.Start, span.End, findLast(original, origin), kind, children}
	}
	statement := newMapping(Statement, "x[self] > 1", "await x > 1", newMapping(Operand, "x[self]", "x"), newMapping(Operand, "1", "1"))
	root := newMapping(Synthetic, "pc = 0 /\\ x[self] > 1\n", "a:", statement)
	generated.Map = &Map{original, root, int32(len(generated.Text) - len(original.Text))}
	for _, test := range []struct {
		text, position, asWritten, statement string
		isSynthetic                          bool
	}{
		{"await", "M.tla:1:4", "await", "", false},
		{"pc = 0", "M.tla:1:1", "pc = 0", "", true},
		{"x[self] > 1", "M.tla:1:10", "x > 1", "await x > 1", false},
		{"self", "M.tla:1:10", "self", "await x > 1", false},
		{"tail", "M.tla:3:1", "tail", "", false},
	} {
		span := findLast(generated, test.text)
		if span.String() != test.position || span.AsWritten().Text() != test.asWritten ||
			span.FindStatement().Text() != test.statement || span.IsSynthetic() != test.isSynthetic {
			t.Errorf("%s: actual %s, %q, %q, %t, expected %v", test.text, span, span.AsWritten().Text(), span.FindStatement().Text(), span.IsSynthetic(), test)
		}
	}
}
