package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// TestDocs executes the code blocks of each page in order. A block with a file name after its language is saved under
// that name, or applied to that file if it is a diff. Each command of a console block is run, and must print the lines
// below it, where ... matches any text.
func TestDocs(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the commands need a shell")
	}
	fence := regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$")
	for _, page := range []string{"README.md", "docs/tutorial.md", "docs/editor.md", "docs/pluscal.md", "docs/results.md", "docs/code.md", "docs/unfinished.md"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			for _, block := range fence.FindAllStringSubmatch(readFile(t, "../../"+page), -1) {
				switch language, name, body := block[1], block[2], block[3]; {
				case language == "console":
					runSession(t, dir, body)
				case language == "sh":
					runQuickStart(t, dir, body)
				case language == "diff":
					applyDiff(t, filepath.Join(dir, name), body)
				case name != "":
					writeFile(t, filepath.Join(dir, name), body)
				}
			}
		})
	}
}

func runSession(t *testing.T, dir, session string) {
	for _, commandAndOutput := range strings.Split("\n"+session, "\n$ ")[1:] {
		command, expected, _ := strings.Cut(commandAndOutput, "\n")
		output, _ := runShell(t, dir, command) // a violation has a nonzero exit code
		pattern := strings.NewReplacer("\\.\\.\\.\n", ".*", `\.\.\.`, ".*").Replace(regexp.QuoteMeta(strings.TrimSpace(expected)))
		if !regexp.MustCompile("(?s)^" + pattern + "\n").MatchString(output) {
			t.Errorf("%s printed:\n%s\nThe page shows:\n%s", command, output, expected)
		}
	}
}

func runQuickStart(t *testing.T, dir, script string) {
	for line := range strings.Lines(script) {
		if args, ok := strings.CutPrefix(line, "go run ./cmd/bmc "); ok {
			if output, err := runShell(t, dir, "bmc "+args); err != nil {
				t.Errorf("%s: %v\n%s", line, err, output)
			}
		}
	}
}

func runShell(t *testing.T, dir, command string) (string, error) {
	cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func applyDiff(t *testing.T, path, diff string) {
	var before, after string
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	text := readFile(t, path)
	if strings.Count(text, before) != 1 {
		t.Fatalf("the diff does not apply to %s:\n%s", path, diff)
	}
	writeFile(t, path, strings.Replace(text, before, after, 1))
}

func TestEveryCommandAndFlagIsDocumented(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	var manual string
	for _, page := range pages {
		manual += readFile(t, page)
	}
	for _, cmd := range newApp(os.Stdout, os.Stderr).newRootCommand().Commands() {
		checkDocumented(t, manual, cmd)
	}
}

func TestDocumentationLinksResolve(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	link := regexp.MustCompile(`\w\]\(([\w./-]+\.(?:md|png))(?:#([\w-]+))?\)`)
	for _, page := range append(pages, "../../README.md") {
		for _, match := range link.FindAllStringSubmatch(readFile(t, page), -1) {
			target := readFile(t, filepath.Join(filepath.Dir(page), match[1]))
			heading := `(?im)^#+ \W*` + strings.ReplaceAll(match[2], "-", `\W+`) + `\W*$`
			if match[2] != "" && !regexp.MustCompile(heading).MatchString(target) {
				t.Errorf("%s: %s has no heading for #%s", page, match[1], match[2])
			}
		}
	}
}

func checkDocumented(t *testing.T, manual string, cmd *cobra.Command) {
	if cmd.Example == "" || !strings.Contains(manual, cmd.CommandPath()) {
		t.Errorf("%s needs an example in its help, and a mention in the manual", cmd.CommandPath())
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !strings.Contains(manual, "--"+flag.Name) && (flag.Shorthand == "" || !strings.Contains(manual, " -"+flag.Shorthand+" ")) {
			t.Errorf("the manual does not mention %s --%s", cmd.CommandPath(), flag.Name)
		}
	})
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
