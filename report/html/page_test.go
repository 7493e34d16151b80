package html_test

import (
	"bytes"
	"context"
	stdhtml "html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"bmc/bmc"
	"bmc/bmc/bmctest"
	"bmc/internal/testenv"
	"bmc/report"
	"bmc/report/html"
)

const markupText = `</script><img src=x onerror=alert(1)><!-- \"q\" \n`

// The counterexample of relaySpec loops back to step 1 after 200 steps.
const relaySpec = `VARIABLES n, turn
Init == n = 0 /\ turn = [who |-> "nobody", text |-> "` + markupText + `"]
\* Passes the turn </pre><b>on</b>.
Pass(p) == (p = "even") = (n % 2 = 0) /\ n' = (n % 199) + 1 /\ turn' = [turn EXCEPT !.who = IF n' = 1 THEN "first" ELSE p]
Next == \E p \in {"even", "odd"} : Pass(p)
Spec == Init /\ [][Next]_<<n, turn>> /\ WF_n(Next)
Ends == <>(n < 0)`

// driverPage loads the trace page in an iframe, sends it key and click events, and records its contents.
const driverPage = `<iframe src="trace.html" width="1200" height="700"></iframe><pre id="seen"></pre><script>
onload = () => {
  const page = frames[0].document, query = (s) => page.querySelector(s), queryAll = (s) => [...page.querySelectorAll(s)];
  const record = (...values) => seen.append(values.join(" ") + "\n");
  const pressKey = (key) => page.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const getBackground = () => frames[0].getComputedStyle(page.body).backgroundColor;
  record(queryAll("#list li").length, "steps,", queryAll("#list li.looping").length, "in the loop, lanes", queryAll("#lanes .lane-color").map((e) => e.textContent));
  record(query("#loop-description p").textContent);
  record(query("#label").textContent);
  for (const key of ["Home", "ArrowRight", "j", "PageDown", "ArrowUp"]) pressKey(key);
  record(query("#label").textContent, query("#comment").textContent, query("#source").textContent.slice(0, 11));
  record("changed:", queryAll("td.current.changed").map((e) => e.textContent));
  query("#show-unchanged").click();
  record(queryAll("tbody tr").at(-1).cells[1].textContent);
  query("tbody button").click();
  record(queryAll("tbody tr").length, "rows,", queryAll("img, b").length, "elements from the spec");
  const before = getBackground();
  pressKey("t");
  record("theme changes:", getBackground() !== before);
};
</script>`

const expectedObservations = `201 steps, 200 in the loop, lanes "even","odd"
This is the state of step 1 again: the steps since repeat for ever.
200. Pass("odd")
11. Pass("even") Passes the turn </pre><b>on</b>. 5Pass(p) ==
changed: 11,"even"
"` + markupText + `"
2 rows, 0 elements from the spec
theme changes: true
`

func renderPage(t *testing.T, opts bmc.Options) []byte {
	result := bmc.Check(t.Context(), opts)
	var text bytes.Buffer
	if err := html.Write(t.Context(), &text, report.NewSummary(&result)); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func renderRelayPage(t *testing.T) []byte {
	opts := bmctest.NewOptions(relaySpec, "SPECIFICATION Spec PROPERTY Ends")
	opts.Bound, opts.Explain.Processes = bmc.Steps(200), []string{"p"}
	return renderPage(t, opts)
}

func TestSelfContained(t *testing.T) {
	for _, text := range [][]byte{renderRelayPage(t), renderPage(t, bmc.Options{Spec: "<img src=x>.tla"})} {
		if loads := regexp.MustCompile(`<(img|link|iframe)|<script src|https?:|url\([^#]`).Find(text); loads != nil {
			t.Errorf("the page has %s", loads)
		}
		if n := bytes.Count(text, []byte("</script>")); n != 2 {
			t.Errorf("the page ends a script %d times", n)
		}
	}
}

func TestInChromium(t *testing.T) {
	chromium := testenv.RequireProgram(t, "chromium")
	dir := t.TempDir()
	for name, text := range map[string][]byte{"trace.html": renderRelayPage(t), "driver.html": []byte(driverPage)} {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	// The sandbox cannot start in a container, and the pages are the test's own.
	cmd := exec.CommandContext(ctx, chromium, "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
		"--allow-file-access-from-files", "--user-data-dir="+filepath.Join(dir, "profile"), "--enable-logging=stderr",
		"--dump-dom", "file://"+filepath.Join(dir, "driver.html"))
	var log strings.Builder
	cmd.Stderr = &log
	out, err := cmd.Output()
	_, seen, _ := strings.Cut(string(out), `<pre id="seen">`)
	seen, _, _ = strings.Cut(seen, "</pre>")
	if actual := stdhtml.UnescapeString(seen); actual != expectedObservations || strings.Contains(log.String(), "CONSOLE") {
		t.Errorf("got:\n%s\nexpected:\n%s\n%v\n%s", actual, expectedObservations, err, &log)
	}
}
