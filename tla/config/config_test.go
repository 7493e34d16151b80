package config

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"bmc/tla/source"
	"bmc/tla/value"
)

const fullConfig = `\* a comment
SPECIFICATION Spec (* a (* nested *) comment *) VIEW V SYMMETRY S ALIAS A
INVARIANTS I J!K INVARIANT PROPERTY P INVARIANT L CONSTRAINT C ACTION_CONSTRAINTS D
CONSTANTS n = -3 s = {"a\n", m, {}, TRUE} Op(1, m) = 2 c <- Def d <- [Mod] Def e = [Mod] e \o <- Join
CHECK_DEADLOCK FALSE POSTCONDITION Post _POSSIBLE Can`

func joinNames(names ...Name) string {
	var texts []string
	for _, name := range names {
		texts = append(texts, name.Text)
	}
	return strings.Join(texts, " ")
}

func TestParse(t *testing.T) {
	store := value.NewStore()
	c, err := Parse(&source.File{Text: fullConfig}, store)
	if err != nil {
		t.Fatal(err)
	}
	var overrides []string
	for _, o := range c.Overrides {
		rightSide := o.Replacement.Text
		if o.Value != value.None {
			rightSide = store.Format(o.Value)
		}
		overrides = append(overrides, fmt.Sprintf("%s/%d[%s]%s", o.Name.Text, len(o.Args), o.Module.Text, rightSide))
	}
	for _, field := range [][2]string{
		{joinNames(c.Specification, c.View, c.Symmetry, c.Alias), "Spec V S A"},
		{joinNames(c.Invariants...), "I J!K L"},
		{joinNames(c.Properties...) + joinNames(c.Constraints...) + joinNames(c.ActionConstraints...), "PCD"},
		{strings.Join(overrides, " "), `n/0[]-3 s/0[]{m, TRUE, "a\\n", {}} Op/2[]2 c/0[]Def d/0[Mod]Def e/0[Mod]e \o/0[]Join`},
		{fmt.Sprint(c.CheckDeadlock, len(c.Postconditions)+len(c.Possible), len(c.ModelValues)), "false 2 2"},
	} {
		if field[0] != field[1] {
			t.Errorf("actual %s, expected %s", field[0], field[1])
		}
	}
}

func TestEmbedded(t *testing.T) {
	text := "---- MODULE M ----\n====\n---- CONFIG M ----\nINIT Start\n====\nother text"
	c, err := Parse(&source.File{Name: "M.tla", Text: text}, value.NewStore())
	if err != nil || c.Init.Text != "Start" || c.Init.Span.String() != "M.tla:4:6" {
		t.Errorf("actual %+v, %v", c, err)
	}
}

// In each text, § marks the expected error position.
func TestErrors(t *testing.T) {
	for text, expected := range map[string]string{
		"§INVARIENT I":                                 "did you mean INVARIANT?",
		"INIT A §INIT B":                               "only once",
		"INIT §NEXT N":                                 "expected a name",
		"INVARIANT A§, B":                              "not commas",
		"INVARIANT A §ACTION-CONSTRAINT B":             "ACTION_CONSTRAINT",
		"INVARIANT A §` B":                             "is not allowed outside",
		"§# note":                                      `a comment starts with \*`,
		"CHECK_DEADLOCK §no":                           "TRUE or FALSE",
		"CONSTANT c = §<<1>>":                          "Name <- Definition",
		"CONSTANT c = §INIT I":                         "expected a value",
		"CONSTANT c = {1 §2}":                          "expected }",
		"CONSTANT c = §" + strings.Repeat("9", 20_000): "more than 65536 bits",
		"CONSTANT c §d":                                "= or <- after c",
		"CONSTANT c = " + strings.Repeat("{", 5001) + "§{{{": "nested more than",
	} {
		before, after, _ := strings.Cut(text, "§")
		_, err := Parse(&source.File{Text: before + after}, value.NewStore())
		sourceErr, ok := errors.AsType[*source.Error](err)
		if !ok || !strings.Contains(sourceErr.Message+" "+sourceErr.Hint, expected) || int(sourceErr.Span.Start) != len(before) {
			t.Errorf("%.60s: actual %v, expected %s at the mark", text, err, expected)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(fullConfig)
	f.Fuzz(func(t *testing.T, text string) {
		_, err := Parse(&source.File{Text: text}, value.NewStore())
		sourceErr, ok := errors.AsType[*source.Error](err)
		if errors.Is(err, source.ErrInternal) || err != nil && (!ok || !strings.HasSuffix(sourceErr.Span.Excerpt(), "^")) {
			t.Fatal(err)
		}
	})
}
