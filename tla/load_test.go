package tla

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/stdlib"
	"bmc/tla/syntax"
)

func formatModule(name, body string) string {
	return "---- MODULE " + name + " ----\n" + body + "\n====\n"
}

// loadText loads module M from the text spec, which may contain further modules after M.
func loadText(ctx context.Context, spec, config string, opts Options) (*Spec, error) {
	opts.FS = fstest.MapFS{"M.tla": {Data: []byte(spec)}, "M.cfg": {Data: []byte(config)}}
	return Load(ctx, "M.tla", opts)
}

func requireAssumptions(t *testing.T, spec *Spec, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if len(spec.Model.Assumptions) == 0 {
		t.Fatal("the spec assumes nothing")
	}
	evaluator := eval.New(t.Context(), spec.Model, eval.Environment{})
	for _, assumption := range spec.Model.Assumptions {
		if holds, err := evaluator.Holds(assumption.Expr, nil, nil); !holds {
			t.Errorf("%s: %s does not hold: %v", assumption.Expr.Span, assumption.Expr.Span.Text(), err)
		}
	}
}

// The specs in testdata state the expected values as ASSUMEs.
func TestOperatorSemantics(t *testing.T) {
	configs, _ := filepath.Glob("testdata/*.cfg")
	if len(configs) == 0 {
		t.Fatal("no specs")
	}
	for _, config := range configs {
		t.Run(filepath.Base(config), func(t *testing.T) {
			spec, err := Load(t.Context(), strings.TrimSuffix(config, ".cfg")+".tla", Options{})
			requireAssumptions(t, spec, err)
		})
	}
}

func TestBuiltInModulesResolve(t *testing.T) {
	for _, name := range stdlib.Names() {
		spec, err := loadText(t.Context(), formatModule("M", "EXTENDS "+name+"\nAnyStep == TRUE"), "INIT AnyStep NEXT AnyStep", Options{})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, call := range generateCalls(t, stdlib.File(name)) {
			if _, err := spec.Expr(call); err != nil {
				t.Errorf("%s: %s: %v", name, call, err)
			}
		}
	}
}

// generateCalls returns a call of each operator that file defines, with arguments of the right arities.
func generateCalls(t *testing.T, file *source.File) (calls []string) {
	parsed, err := syntax.Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, unit := range parsed.Units {
		def, ok := unit.(*syntax.Definition)
		if !ok || def.Local {
			continue
		}
		var args []string
		for _, param := range def.Params {
			args = append(args, []string{"0", "LAMBDA a : 0", "LAMBDA a, b : 0"}[param.Arity])
		}
		calls = append(calls, strings.TrimSuffix(def.Name.Text+"("+strings.Join(args, ", ")+")", "()"))
	}
	return calls
}

const (
	baseSpec = "EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x' = x\n"
	behavior = "INIT Init NEXT Next "
)

var innerModule = formatModule("N", "CONSTANT c\nVARIABLE v\nOp == c\nLOCAL Hidden == 1")

// Each spec is baseSpec followed by body. § marks the expected error position, in body or in config.
var errorCases = []struct{ body, config, expected string }{
	{"A == §Nxt", "", "did you mean Next?"},
	{"A == §Len(x)", "", "add Sequences to EXTENDS"},
	{"A == §-1", "", "add Integers to EXTENDS"},
	{"A == §B B == 1", "", "defined later"},
	{"A(n) == §A(n)", "", "RECURSIVE"},
	{"RECURSIVE §A(_)", "", "never defined"},
	{"RECURSIVE A(_) §A(m, n) == 1", "", "declared RECURSIVE with 1 argument"},
	{"§Init == 1", "", "already defined"},
	{`A == \E §x \in {} : TRUE`, "", "shadow another"},
	{"§TRUE == 1", "", "part of TLA+"},
	{"A == §Init(1)", "", "takes no arguments, not 1"},
	{"A(F(_)) == 1 B == A(§2)", "", "expected an operator"},
	{"A == §LAMBDA a : a", "", "a LAMBDA can only"},
	{"A == §@", "", "EXCEPT"},
	{"A == [a |-> 1, §a |-> 2]", "", "given twice"},
	{"A == Init!§3", "", "selects no part"},

	{"A == §x''", "", "cannot be primed"},
	{"A(a) == a' B == A(§x')", "", "which primes it"},
	{"A == []§Next", "", "[][A]_v"},
	{"A == §Next ~> Init", "", "operand of ~>"},
	{"A == {§[]Init}", "", "used as a value"},
	{"ASSUME §x = 0", "", "must be constant"},

	{"INSTANCE §Sequence", "", "did you mean Sequences?"},
	{"I == INSTANCE §M", "", "cycle: M -> M"},
	{"I == INSTANCE §N WITH c <- 1", "", "no value for v"},
	{"I == INSTANCE N WITH c <- 1, v <- x, §w <- 1", "", "no constant or variable w"},
	{"I == INSTANCE N WITH c <- 1, §c <- 2", "", "substituted twice"},
	{"I == INSTANCE N WITH c <- 1, v <- x A == I!§Hidden", "", "exports no definition"},
	{"I == INSTANCE N WITH c <- 1, v <- x A == §I", "", "instance of a module"},

	{"CONSTANT §c", behavior, "has no value"},
	{"", "§", "names no behavior"},
	{"", "INIT §Init", "no NEXT"},
	{"", behavior + "SPECIFICATION §Init", "not both"},
	{"", behavior + "INVARIANT §Next", "on every step"},
	{"P == <>Init", behavior + "INVARIANT §P", "under PROPERTY"},
	{"", behavior + "CONSTRAINT §Next", "ACTION_CONSTRAINT"},
	{"", behavior + "INVARIANT Init §PROPERTYS Init", "did you mean PROPERT"},
	{"", behavior + "PROPERTY §Next", "is an action"},
	{"", behavior + "POSTCONDITION §Init", "reads a variable"},
	{"", behavior + "_PERIODIC §Init", "reads a variable"},
	{"", behavior + "SYMMETRY §Init", "must be a constant"},
	{"", behavior + "CONSTANT §Absent <- Init", "no constant or definition"},
	{"A(a) == 1", behavior + "CONSTANT Init <- §A", "takes 1 argument"},
	{"CONSTANT c §A == x", behavior + "CONSTANT c <- A", "cannot replace the constant"},
	{`S == Init /\ [][Next]_x /\ §[]Init`, "SPECIFICATION S", "make P a CONSTRAINT"},
	{`S == Init /\ [][Next]_x /\ §[][Next]_x`, "SPECIFICATION S", "second conjunct"},
	{`P == §\A a \in {} : []Init`, behavior + "PROPERTY P", "checks nothing"},
}

func TestErrors(t *testing.T) {
	for _, errorCase := range errorCases {
		spec := formatModule("M", baseSpec+errorCase.body) + innerModule
		marked := spec
		if strings.Contains(errorCase.config, "§") {
			marked = errorCase.config
		}
		unmark := strings.NewReplacer("§", "").Replace
		_, err := loadText(t.Context(), unmark(spec), unmark(errorCase.config), Options{})
		sourceErr, ok := errors.AsType[*source.Error](err)
		if !ok || !strings.Contains(sourceErr.Message+" "+sourceErr.Hint, errorCase.expected) ||
			sourceErr.Span.File.Text != unmark(marked) || int(sourceErr.Span.Start) != strings.Index(marked, "§") {
			t.Errorf("%s | %s: actual %v, expected %s at the mark", errorCase.body, errorCase.config, err, errorCase.expected)
		}
		if _, isConfigError := errors.AsType[*ConfigError](err); isConfigError != (errorCase.config != "") {
			t.Errorf("%s | %s: actual %T", errorCase.body, errorCase.config, err)
		}
	}
}

func TestUntranslatedPlusCal(t *testing.T) {
	_, err := loadText(t.Context(), formatModule("M", "(* --fair algorithm A { { skip } } *)"), "SPECIFICATION Spec", Options{PlusCal: "translation"})
	if sourceErr, ok := errors.AsType[*source.Error](err); !ok || !strings.Contains(sourceErr.Hint, "bmc pcal M.tla") {
		t.Errorf("actual %v", err)
	}
}

func TestModel(t *testing.T) {
	spec, err := loadText(t.Context(), formatModule("M", baseSpec+`
		Put(n) == x' = n
		Guarded == x > 0 /\ Put(0)
		Step == \/ \E n \in {1, 2} : Put(n)
		        \/ Guarded
		        \/ Put(x)
		        \/ x' = 9
		Limit(A) == (ENABLED A)'
		Spec == Init /\ [][Step]_x /\ WF_x(Step) /\ SF_x(Guarded)
		Mixed == x = 0 /\ [](x < 10) /\ [][Limit(Step)]_x /\ <>(x = 1)
		Each == \A n \in {3, 4} : [](x # n)`), "SPECIFICATION Spec PROPERTY Mixed Each INVARIANT Init", Options{})
	if err != nil {
		t.Fatal(err)
	}
	m := spec.Model
	var parts []string
	for _, action := range m.Actions {
		parts = append(parts, action.Label(m.Store))
	}
	for _, check := range m.Checks {
		parts = append(parts, check.Name+map[ir.CheckKind]string{ir.InitialState: ":first", ir.EveryStep: ":step"}[check.Kind])
	}
	actual := fmt.Sprint(parts, len(m.Fairness), len(m.Liveness))
	if expected := "[Put(1) Put(2) Guarded Put Step Init Mixed:first Mixed Mixed:step Each Each] 2 1"; actual != expected {
		t.Errorf("actual %s, expected %s", actual, expected)
	}
}

func TestSettings(t *testing.T) {
	text := formatModule("M", `EXTENDS Naturals CONSTANTS n, s Limit == 1 ASSUME n = 1..2 /\ Limit = 7 /\ \E a, b \in s : a # b`)
	spec, err := loadText(t.Context(), text, "CONSTANT n = 0", Options{Overrides: []*source.File{{Text: "n=1..2"}, {Text: "s={p, q}"}, {Text: "Limit=3 + 4"}}})
	requireAssumptions(t, spec, err)
}

func writeFiles(t *testing.T, files map[string]string) string {
	directory := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(directory, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return directory
}

func TestModuleSearchOrder(t *testing.T) {
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	err := archive.AddFS(fstest.MapFS{
		"InJar.tla": {Data: []byte(formatModule("InJar", "jar == 3"))}, "Near.tla": {Data: []byte(formatModule("Near", "near == 0"))},
	})
	err = errors.Join(err, archive.Close())
	if err != nil {
		t.Fatal(err)
	}
	library := writeFiles(t, map[string]string{
		"Far.tla": formatModule("Far", "far == 2"), "Near.tla": formatModule("Near", "near == 0"), "modules.jar": jar.String(),
	})
	directory := writeFiles(t, map[string]string{
		"M.cfg": "", "Near.tla": formatModule("Near", "near == 1"),
		"M.tla": formatModule("M", `EXTENDS Near, Far, InJar, FiniteSetsExt
			ASSUME <<near, far, jar, Max({})>> = <<1, 2, 3, "own">>`),
		// A local module shadows the built-in one.
		"FiniteSetsExt.tla": formatModule("FiniteSetsExt", `Max(s) == "own"`),
	})
	spec, err := Load(t.Context(), filepath.Join(directory, "M.tla"), Options{Lib: []string{library, filepath.Join(library, "modules.jar")}})
	requireAssumptions(t, spec, err)
}

func TestInvalidFiles(t *testing.T) {
	for expected, files := range map[string]map[string]string{
		"cycle: M -> N -> M": {"M.tla": formatModule("M", "EXTENDS N"), "N.tla": formatModule("N", "EXTENDS M")},
		"Java cannot be run": {"M.tla": formatModule("M", ""), "M.class": ""},
		"file named for M":   {"M.tla": formatModule("N", "")},
		"no module starts":   {"M.tla": ""},
		"has no end":         {"M.tla": "---- MODULE M ----"},
	} {
		_, err := Load(t.Context(), filepath.Join(writeFiles(t, files), "M.tla"), Options{})
		if _, ok := errors.AsType[*SpecError](err); !ok || !strings.Contains(err.Error(), expected) {
			t.Errorf("actual %v, expected %s", err, expected)
		}
	}
}

// repeatNumbered formats pattern for each i from 1 to n, with the operands i and i-1.
func repeatNumbered(pattern string, n int) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, pattern, i, i-1)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	exponentialInstances := formatModule("N0", "CONSTANT c") + repeatNumbered(formatModule("N%[1]d", "CONSTANT c INSTANCE N%[2]d INSTANCE N%[2]d"), 40)
	for expected, spec := range map[string]string{
		"levels deep":    formatModule("M", "A == "+strings.Repeat("(", 100_000)),
		"operators deep": formatModule("M", "A == {}"+strings.Repeat(` \cup {}`, 60_000)),
		"local names":    formatModule("M", "A == LET "+repeatNumbered("D%[1]d == %[2]d ", 6000)+"IN 1"),
		"instances":      formatModule("M", "INSTANCE N40 WITH c <- 1") + exponentialInstances,
		"expressions":    formatModule("M", "A == "+repeatNumbered(`\E a%[1]d, b%[2]d \in {`, 40)+strings.Repeat("} : TRUE", 40)),
		"conjuncts":      formatModule("M", "P0 == []TRUE "+repeatNumbered(`P%[1]d == P%[2]d /\ P%[2]d `, 40)),
	} {
		if _, err := loadText(t.Context(), spec, "PROPERTY P40", Options{}); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("actual %v, expected %s", err, expected)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, n := range []int{1, 1000, 10_000} {
		spec := formatModule("M", "EXTENDS Integers, Sequences, TLC VARIABLE x Init == x = 0\n"+
			repeatNumbered("CONSTANT c%[1]d A%[1]d == x = %[2]d /\\ x' = c%[1]d\n", n)+"Next == FALSE"+repeatNumbered(` \/ A%[1]d \/ A%[1]d`, n))
		config := behavior + "CONSTANTS " + repeatNumbered("c%[1]d = %[2]d ", n)
		b.Run(fmt.Sprint(n, " actions"), func(b *testing.B) {
			for b.Loop() {
				if _, err := loadText(b.Context(), spec, config, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
