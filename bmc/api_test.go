package bmc_test

import (
	"context"
	"embed"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"bmc/bmc"
	"bmc/bmc/vary"
	"bmc/report"
	"bmc/tla/source"
)

// assignTo compiles only if its argument is assignable to T.
func assignTo[T any](T) {}

// useDocumentedAPI uses each name of docs/go-api.md as the page describes it. It only has to compile.
func useDocumentedAPI(t *testing.T) {
	opts := bmc.Options{
		Spec: "Lock.tla", Config: "Lock.cfg", Set: []string{"N=2"}, Invariants: []string{"Mutex"}, Lib: []string{"lib"},
		FS: fs.FS(embed.FS{}), Bound: bmc.Steps(20), NoDeadlock: true, SafetyOnly: true, Engine: "auto", Solver: "auto",
		Workers: int(1), Timeout: time.Second, Memory: uint64(1 << 30), Stats: true, ShowInvariant: true, Output: io.Discard,
		PlusCal: "auto", Seed: int64(1), AllowWrite: []string{"out"}, AllowExec: true, IgnoreJavaOverrides: true,
		Disk:     bmc.DiskOptions{MaxBytes: 1 << 30, NoSpill: true, CheckpointDirectory: "run"},
		OnNotice: func(string) {}, Explain: bmc.ExplainOptions{}, Simulation: &bmc.Simulation{},
		Deepen: time.Second, Strict: true, Vacuity: true, TrustConfig: true,
		Progress: func(p bmc.Progress) { assignTo[int](p.Depth) },
	}
	opts.Bound = bmc.Unbounded()

	assignTo[func(context.Context, bmc.Options) bmc.Result](bmc.Check)
	result := bmc.Check(t.Context(), opts)
	if result.Verdict != bmc.OK || result.Exit == bmc.ExitInternal {
		t.Fatal(report.Text(&result))
	}
	assignTo[[]int]([]int{result.Depth, result.Steps()})
	assignTo[bool](result.Proved)
	assignTo[string](result.Property)
	assignTo[[]error]([]error{result.Err, bmc.ErrTimeout, bmc.ErrMemory, bmc.ErrDiskFull, bmc.ErrDamagedFile})
	assignTo[bmc.Verdict](bmc.Sampled)
	t.Log(result.Seed, result.Simulation, result.Diagram, result.Causes, result.FairnessAdvice)
	assignTo[[]string](result.Skipped)
	assignTo[[]*source.Error](result.Warnings)
	assignTo[[]string](result.Trusted)
	assignTo[*bmc.Diagnosis](result.Diagnosis)
	assignTo[[]bmc.PropertyResult](result.ListProperties())
	assignTo[*bmc.Stats](result.Stats)
	assignTo[*bmc.Invariant](result.Invariant)
	assignTo[func() (int, bool)](result.Loop)
	assignTo[string](result.Neglected[0].Label)
	for _, step := range result.Trace {
		for i, variable := range result.Model.Vars {
			t.Log(step.Label, variable.Name, result.Model.Store.Format(step.State[i]))
		}
	}
	assignTo[string](report.WhyLines(result.Model.Store, result.Why)[0].Text)
	assignTo[bmc.Verdict](report.NewResultJSON(&result).Verdict)

	spec, err := bmc.Load(t.Context(), opts)
	assignTo[error](err)
	goal, err := spec.Expr(`pc[2] = "inside"`)
	assignTo[error](err)
	assignTo[bmc.Result](bmc.CheckModel(t.Context(), vary.Never(spec.Model, "Goal", goal), opts))
}

var _ = useDocumentedAPI

// listUsedNames returns the import paths of this file, and the identifiers and qualified names in useDocumentedAPI.
func listUsedNames(t *testing.T) map[string]bool {
	file, err := parser.ParseFile(token.NewFileSet(), "api_test.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	names := map[string]bool{}
	for _, spec := range file.Imports {
		names[strings.Trim(spec.Path.Value, `"`)] = true
	}
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); !ok || function.Name.Name != "useDocumentedAPI" {
			continue
		}
		for node := range ast.Preorder(declaration) {
			switch node := node.(type) {
			case *ast.Ident:
				names[node.Name] = true
			case *ast.SelectorExpr:
				names[types.ExprString(node)] = true
			}
		}
	}
	return names
}

// listDocumentedNames returns the import paths and the exported names in the code spans and Go blocks of page. A name
// keeps its qualifier if that is in lower case, like a package.
func listDocumentedNames(page string) (names []string) {
	code := regexp.MustCompile("(?s)```(\\w*)\n(.*?)```|`([^`]+)`")
	importPath := regexp.MustCompile(`\bbmc(/\w+)+`)
	ignored := regexp.MustCompile(`"[^"]*"|func Test\w*|(^|\s)-\w+`) // strings, the example's own name, and flags
	exported := regexp.MustCompile(`(\b[a-z]\w*\.)?\b[A-Z]\w*`)
	for _, match := range code.FindAllStringSubmatch(page, -1) {
		if language := match[1]; language == "" || language == "go" {
			text := match[2] + match[3]
			names = append(names, importPath.FindAllString(text, -1)...)
			names = append(names, exported.FindAllString(ignored.ReplaceAllString(text, ""), -1)...)
		}
	}
	return names
}

func TestDocumentedNamesAreCompiled(t *testing.T) {
	page, err := os.ReadFile("../docs/go-api.md")
	if err != nil {
		t.Fatal(err)
	}
	used, documented := listUsedNames(t), listDocumentedNames(string(page))
	for _, name := range documented {
		if !used[name] {
			t.Errorf("docs/go-api.md shows %s, which useDocumentedAPI does not use", name)
		}
	}
	if len(documented) == 0 {
		t.Error("docs/go-api.md shows no names")
	}
}

func TestListDocumentedNames(t *testing.T) {
	page := "Call `bmc.Run(k)` with `-I` or `Model.Vars`.\n```sh\nGOOS=x\n```\n```go\nimport \"bmc/new\"\nx.Field = \"Text\"\n```\n"
	const expected = "bmc.Run Model Vars bmc/new x.Field"
	if actual := strings.Join(listDocumentedNames(page), " "); actual != expected {
		t.Errorf("actual %s, expected %s", actual, expected)
	}
}
