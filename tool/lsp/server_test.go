package lsp

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"bmc/bmc"
)

const counterSpec = `---- MODULE Counter ----
EXTENDS Naturals
CONSTANT Limit \* the largest count
VARIABLE count
Init == count = 0
Step == count <= Limit /\ count' = count + 1
Next == Step \/ UNCHANGED count
Bounded == "😀" # "" /\ count <= Limit
====`

const counterConfig = "INIT Init NEXT Next INVARIANT Bounded CONSTANT Limit = 2"

// testClient edits Counter.tla, in a directory whose name needs escaping.
type testClient struct {
	t         *testing.T
	conn      *jsonrpc2.Conn
	path      string
	published chan []diagnostic
}

func startClient(t *testing.T, files map[string]string) *testClient {
	directory := filepath.Join(t.TempDir(), "my specs é")
	c := &testClient{t: t, path: filepath.Join(directory, "Counter.tla"), published: make(chan []diagnostic, 100)}
	c.requireNoError(os.MkdirAll(filepath.Join(directory, ".git"), 0o700))
	files["Counter.tla"], files["Counter.cfg"] = counterSpec, counterConfig
	for name, text := range files {
		c.requireNoError(os.WriteFile(filepath.Join(directory, name), []byte(text), 0o600))
	}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	done := make(chan error)
	go func() {
		done <- Serve(context.Background(), serverIn, serverOut, t.Output(), bmc.Options{Engine: "interpret", Bound: bmc.Unbounded()})
	}()
	objects := jsonrpc2.NewBufferedStream(stream{clientIn, clientOut}, jsonrpc2.VSCodeObjectCodec{})
	c.conn = jsonrpc2.NewConn(context.Background(), objects, jsonrpc2.HandlerWithError(c.receive))
	t.Cleanup(func() {
		c.requireNoError(c.conn.Call(context.Background(), "shutdown", nil, nil))
		c.requireNoError(c.conn.Notify(context.Background(), "exit", nil))
		c.requireNoError(<-done)
	})
	c.call("initialize", requestParams{})
	c.setText(counterSpec)
	return c
}

func (c *testClient) receive(_ context.Context, _ *jsonrpc2.Conn, message *jsonrpc2.Request) (any, error) {
	if message.Method == "window/showMessage" {
		c.t.Log(string(*message.Params))
	}
	var params publishDiagnosticsParams
	err := json.Unmarshal(*message.Params, &params)
	if params.URI == formatURI(c.path) {
		c.published <- params.Diagnostics
	}
	return nil, err
}

func (c *testClient) requireNoError(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// call returns the result as JSON.
func (c *testClient) call(method string, params requestParams) string {
	c.t.Helper()
	var result json.RawMessage
	params.TextDocument.URI = formatURI(c.path)
	c.requireNoError(c.conn.Call(c.t.Context(), method, params, &result))
	return string(result)
}

func (c *testClient) setText(text string) {
	var params requestParams
	params.TextDocument.Text = text
	c.call("textDocument/didOpen", params)
}

func (c *testClient) save(text string) {
	c.setText(text)
	c.requireNoError(os.WriteFile(c.path, []byte(text), 0o600))
	c.call("textDocument/didSave", requestParams{})
}

// waitForDiagnostic returns the next published diagnostic that is the only one, and has a message with the prefix.
func (c *testClient) waitForDiagnostic(prefix string) diagnostic {
	c.t.Helper()
	var last []diagnostic
	for len(last) != 1 || !strings.HasPrefix(last[0].Message, prefix) {
		select {
		case last = <-c.published:
		case <-time.After(time.Minute):
			c.t.Fatalf("actual %+v, expected %q", last, prefix)
		}
	}
	return last[0]
}

func TestQueries(t *testing.T) {
	c := startClient(t, map[string]string{})
	atLimit := requestParams{Position: position{7, 33}, NewName: "Maximum"} // the emoji is two code units
	for method, expected := range map[string][]string{
		"definition":     {`my%20specs%20%C3%A9/Counter.tla","range":{"start":{"line":2,"character":9}`},
		"references":     {`{"start":{"line":7,"character":33},"end":{"line":7,"character":38}}`, "Counter.cfg"},
		"hover":          {"Limit: constant", "the largest count", "Limit = 2 in Counter.cfg"},
		"completion":     {`"label":"Step","kind":3,"detail":"Step: an action"`},
		"documentSymbol": {`"name":"Bounded","detail":"a state function"`},
		"rename":         {`Counter.cfg":[{`, `"newText":"Maximum"`},
	} {
		actual := c.call("textDocument/"+method, atLimit)
		for _, part := range expected {
			if !strings.Contains(actual, part) {
				t.Errorf("%s: actual %s, expected %s", method, actual, part)
			}
		}
		for _, outside := range []position{{99, 0}, {0, 999}, {-1, -1}} {
			if method != "rename" {
				c.call("textDocument/"+method, requestParams{Position: outside})
			}
		}
	}
	for _, method := range []string{"textDocument/hover", "textDocument/formatting"} {
		if err := c.conn.Call(t.Context(), method, []int{1}, nil); err == nil {
			t.Errorf("%s accepted invalid parameters", method)
		}
	}
}

func TestErrorWhileTyping(t *testing.T) {
	c := startClient(t, map[string]string{})
	c.setText(strings.Replace(counterSpec, "count + 1", "count +", 1))
	if d := c.waitForDiagnostic("expected an expression"); d.Range.Start.Line != 5 || d.Code != "syntax" {
		t.Errorf("actual %+v", d)
	}
}

func TestCheckOnSave(t *testing.T) {
	c := startClient(t, map[string]string{})
	// This check has infinitely many states and no timeout, so the next save must cancel it.
	c.save(strings.NewReplacer(`count <= Limit /\ `, "", `/\ count <= Limit`, `/\ count # 0 - 1`, "count + 1", "count * 1 + 2").Replace(counterSpec))
	c.save(counterSpec)
	d := c.waitForDiagnostic("violation: Bounded is violated after 3 steps")
	if d.Range.Start != (position{7, 0}) || len(d.Related) != 4 || d.Related[3].Message != "3. Step: count: 2 -> 3" || d.Related[3].Location.Range.Start.Line != 5 {
		t.Errorf("actual %+v", d)
	}

	var lenses []codeLens
	c.requireNoError(json.Unmarshal([]byte(c.call("textDocument/codeLens", requestParams{})), &lenses))
	uri := c.call("workspace/executeCommand", requestParams{Command: lenses[0].Command.Command, Arguments: lenses[0].Command.Arguments})
	path, err := parseURI(strings.Trim(uri, `"`))
	c.requireNoError(err)
	if page, err := os.ReadFile(path); !strings.Contains(string(page), "Bounded is violated") {
		t.Errorf("%s does not show the violation: %v", path, err)
	}

	fixed := strings.Replace(counterSpec, "Step == count <=", "\nStep == count <", 1)
	c.setText(fixed)
	if d := c.waitForDiagnostic("before the last edit, violation"); d.Range.Start.Line != 8 {
		t.Errorf("actual line %d, expected 8", d.Range.Start.Line)
	}
	c.save(fixed)
	if d := c.waitForDiagnostic("ok: proved"); d.Severity != severityInformation {
		t.Errorf("actual %+v", d)
	}
	c.setText(counterSpec)
	if actual := <-c.published; len(actual) > 0 {
		t.Errorf("a pass outlives an edit: %+v", actual)
	}
}

func TestSuiteOnSave(t *testing.T) {
	c := startClient(t, map[string]string{"bmc.yaml": "version: 1\ncases:\n- {name: overflow, spec: Counter.tla, set: {Limit: 0}, expect: violation, property: Bounded}"})
	c.save(counterSpec)
	if d := c.waitForDiagnostic("as expected, violation: Bounded is violated after 1 step (overflow)"); d.Severity != severityInformation {
		t.Errorf("actual %+v", d)
	}
	c.save(strings.Replace(counterSpec, "count <= Limit\n", "count <= 9\n", 1))
	if d := c.waitForDiagnostic("ok: "); d.Severity != severityError || !strings.Contains(d.Message, "the case fails: expected violation") {
		t.Errorf("actual %+v", d)
	}
}

func TestSpecCannotWriteFile(t *testing.T) {
	c := startClient(t, map[string]string{})
	output := filepath.ToSlash(filepath.Join(filepath.Dir(c.path), "output.json"))
	c.save(strings.Replace(counterSpec, "EXTENDS Naturals", `EXTENDS Naturals, Json ASSUME JsonSerialize("`+output+`", <<1>>)`, 1))
	d := c.waitForDiagnostic("")
	if _, err := os.Stat(output); err == nil || !strings.Contains(d.Message, "output.json") {
		t.Errorf("actual %+v, expected that writing %s is denied", d, output)
	}
}
