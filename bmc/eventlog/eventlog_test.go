package eventlog_test

import (
	"strings"
	"testing"

	"bmc/bmc/eventlog"
)

func TestWriterStopsAtFirstError(t *testing.T) {
	var text strings.Builder
	w := eventlog.NewWriter(&text)
	w.LogStep("Put", map[string]any{"queue": []int(nil), "name": "a\nb"}, "k", 2)
	w.LogStep("Tick", nil)
	w.LogStep("Put", nil, make(chan int))
	w.LogStep("Tick", nil)
	const expected = `{"action":"Put","args":["k",2],"state":{"name":"a\nb","queue":[]}}` + "\n" + `{"action":"Tick"}` + "\n"
	if text.String() != expected || w.Err() == nil {
		t.Errorf("got %v and:\n%s", w.Err(), &text)
	}
}
