package lease_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"bmc/bmc"
	"bmc/bmc/eventlog"
	"bmc/engine/replay"
	"bmc/examples/lease"
	"bmc/report"
	"bmc/report/tracefile"
	"bmc/tool/conformance"
)

const leaseDuration = time.Minute

// driver plays the clients. It calls the server's handler in process, and sets the server's clock.
type driver struct {
	server *lease.Server
	now    time.Time
	tokens map[string]string
}

func newDriver(config lease.Config) *driver {
	d := &driver{tokens: map[string]string{}}
	config.LeaseDuration, config.GetTime = leaseDuration, func() time.Time { return d.now }
	d.server = lease.NewServer(config)
	return d
}

func (d *driver) sendRequest(method, target string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	d.server.ServeHTTP(response, httptest.NewRequest(method, target, strings.NewReader("data")))
	return response
}

func (d *driver) runAction(action, client string) error {
	switch action {
	case "Init":
	case "Expire":
		d.now = d.now.Add(leaseDuration)
	case "Acquire":
		if response := d.sendRequest(http.MethodPost, "/lease?client="+client); response.Code == http.StatusOK {
			d.tokens[client] = response.Body.String()
		}
	case "Write":
		d.sendRequest(http.MethodPut, "/value?client="+client+"&token="+d.tokens[client])
	default:
		return fmt.Errorf("unknown action %s", action)
	}
	return nil
}

func (d *driver) ApplyStep(step conformance.Step) error {
	var client string
	if len(step.Args) > 0 {
		if err := step.ScanArgs(&client); err != nil {
			return err
		}
	}
	return d.runAction(step.Action, client)
}

func (d *driver) GetState() (any, error) { return d.server.GetState(), nil }

// The behaviors are the output of `bmc generate -k 8 Lease.tla -o behaviors`.
func TestBehaviors(t *testing.T) {
	conformance.RunDirectory(t, "behaviors", func(*testing.T) conformance.Driver { return newDriver(lease.Config{}) })
}

func TestBehaviorsFindMissingFencing(t *testing.T) {
	err := conformance.RunFile("behaviors/behavior-001.itf.json", newDriver(lease.Config{SkipsFencing: true}))
	if !strings.Contains(fmt.Sprint(err), "the spec has fence = 2, and the implementation has 1") {
		t.Errorf("got %v", err)
	}
}

// validateWorkload sends random requests to a server, and validates its log.
func validateWorkload(t *testing.T, config lease.Config) bmc.LogResult {
	var log bytes.Buffer
	config.Log = eventlog.NewWriter(&log)
	d, random := newDriver(config), rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		if err := d.runAction([]string{"Acquire", "Write", "Expire"}[random.IntN(3)], []string{"a", "b"}[random.IntN(2)]); err != nil {
			t.Fatal(err)
		}
	}
	opts := bmc.Options{Spec: "Lease.tla"}
	spec, err := bmc.Load(t.Context(), opts)
	if err := errors.Join(err, config.Log.Err()); err != nil {
		t.Fatal(err)
	}
	reader := tracefile.NewLogReader("server log", &log, spec.Model, tracefile.LogFields{})
	return bmc.ValidateLog(t.Context(), spec.Model, reader, replay.LogOptions{}, opts)
}

func TestLog(t *testing.T) {
	if result := validateWorkload(t, lease.Config{}); result.Verdict != bmc.OK {
		t.Errorf("line %d:\n%s", result.Line, report.Text(&result.Result))
	}
}

func TestLogFindsMissingFencing(t *testing.T) {
	result := validateWorkload(t, lease.Config{SkipsFencing: true})
	if result.Verdict != bmc.Impossible || !strings.Contains(result.Err.Error(), "Write gives fence = ") {
		t.Errorf("got %s: %v", result.Verdict, result.Err)
	}
}
