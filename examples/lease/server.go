// Package lease is a small lease server with a fenced register. Lease.tla is its spec.
package lease

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"

	"bmc/bmc/eventlog"
)

const maxValueBytes = 1 << 16

// State is the part of the spec's state that the server has. It does not know which token each client holds.
type State struct {
	Holder string `json:"holder"`
	Issued int    `json:"issued"`
	Fence  int    `json:"fence"`
	Writer string `json:"writer"`
}

// Config configures a Server.
type Config struct {
	LeaseDuration time.Duration
	// GetTime is time.Now, except in tests.
	GetTime func() time.Time
	// Log may be nil.
	Log *eventlog.Writer
	// SkipsFencing is the bug that the tests must find: the register accepts a stale token.
	SkipsFencing bool
}

// Server grants one lease at a time, and stores one value.
//
//	POST /lease?client=C          responds with a token, or with 409 if the lease is held
//	PUT  /value?client=C&token=N  stores the body, or responds with 409 if the token is stale
//	GET  /value                   responds with the stored value
type Server struct {
	*http.ServeMux
	config Config

	mu     sync.Mutex
	state  State
	expiry time.Time
	value  []byte
}

// NewServer returns a server on which nobody holds the lease.
func NewServer(config Config) *Server {
	s := &Server{ServeMux: http.NewServeMux(), config: config}
	s.HandleFunc("POST /lease", s.acquireLease)
	s.HandleFunc("PUT /value", s.writeValue)
	s.HandleFunc("GET /value", s.readValue)
	config.Log.LogStep("Init", s.state)
	return s
}

// GetState returns the current state.
func (s *Server) GetState() State {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expireLease()
	return s.state
}

// expireLease requires s.mu.
func (s *Server) expireLease() {
	if s.state.Holder != "" && !s.config.GetTime().Before(s.expiry) {
		s.state.Holder = ""
		s.config.Log.LogStep("Expire", s.state)
	}
}

func (s *Server) acquireLease(w http.ResponseWriter, r *http.Request) {
	client := r.URL.Query().Get("client")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expireLease()
	switch {
	case client == "":
		http.Error(w, "client is missing", http.StatusBadRequest)
	case s.state.Holder != "":
		http.Error(w, "the lease is held", http.StatusConflict)
	default:
		s.state.Holder, s.state.Issued, s.expiry = client, s.state.Issued+1, s.config.GetTime().Add(s.config.LeaseDuration)
		s.config.Log.LogStep("Acquire", s.state, client)
		_, _ = fmt.Fprint(w, s.state.Issued) // if the client is gone, its lease expires
	}
}

func (s *Server) writeValue(w http.ResponseWriter, r *http.Request) {
	client := r.URL.Query().Get("client")
	token, tokenErr := strconv.Atoi(r.URL.Query().Get("token"))
	body, bodyErr := io.ReadAll(http.MaxBytesReader(w, r.Body, maxValueBytes))
	s.mu.Lock()
	defer s.mu.Unlock()
	if client == "" || tokenErr != nil || bodyErr != nil || token < 1 || token > s.state.Issued {
		http.Error(w, "expected a client, an issued token, and a body of at most 64 KiB", http.StatusBadRequest)
		return
	}
	if token >= s.state.Fence || s.config.SkipsFencing {
		s.state.Fence, s.state.Writer, s.value = token, client, body
	} else {
		http.Error(w, "the token is stale", http.StatusConflict)
	}
	s.config.Log.LogStep("Write", s.state, client)
}

func (s *Server) readValue(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = w.Write(s.value) // the client is gone
}
