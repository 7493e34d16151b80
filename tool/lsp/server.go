// Package lsp is a language server for TLA+, PlusCal and configs, which also checks a spec when it is saved. Package
// tla/workspace answers the questions, and this one converts them from and to the protocol.
//
// Messages are handled in order on one goroutine. A second publishes the diagnostics, and a third runs the check.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"maps"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"bmc/bmc"
	"bmc/engine"
	"bmc/tla/modules"
	"bmc/tla/pluscal"
	"bmc/tla/workspace"
)

// requestTimeout limits one request, and evaluationTimeout the constants that a hover or a config makes it evaluate.
const (
	requestTimeout    = 30 * time.Second
	evaluationTimeout = 2 * time.Second
)

// ErrNoShutdown is the error of a session that ended without the protocol's shutdown request.
var ErrNoShutdown = errors.New("the client exited without a shutdown request")

type server struct {
	// opts holds the limits and the libraries of each check.
	opts bmc.Options
	log  *log.Logger
	// changed has an element if the diagnostics must be published again.
	changed chan struct{}
	stop    context.CancelFunc
	// checkMutex is held by the running check, so that the next one starts after it has released its memory.
	checkMutex sync.Mutex

	mu           sync.Mutex // guards the rest
	capabilities clientCapabilities
	documents    documents
	verdicts     []*verdict
	cancelCheck  context.CancelFunc
	// pageDirectory is the temporary directory of the pages that the user has opened, or "".
	pageDirectory string
	isShutDown    bool
}

type stream struct {
	io.Reader
	io.Writer
}

func (stream) Close() error { return nil }

// Serve speaks the protocol on in and out until the client exits or ctx is done. Its own errors go to logOutput.
func Serve(ctx context.Context, in io.Reader, out, logOutput io.Writer, opts bmc.Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{
		opts: opts, log: log.New(logOutput, "bmc lsp: ", 0), changed: make(chan struct{}, 1), stop: stop,
		documents: documents{}, cancelCheck: func() {},
	}
	objects := jsonrpc2.NewBufferedStream(stream{in, out}, jsonrpc2.VSCodeObjectCodec{})
	conn := jsonrpc2.NewConn(ctx, objects, jsonrpc2.HandlerWithError(s.handleMessage).SuppressErrClosed(), jsonrpc2.SetLogger(s.log))
	go s.publishChanges(ctx, conn)
	select {
	case <-ctx.Done():
	case <-conn.DisconnectNotify():
	}
	stop()
	s.checkMutex.Lock() // a canceled check ends its solver processes
	defer s.checkMutex.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := os.RemoveAll(s.pageDirectory); err != nil {
		return err
	}
	if !s.isShutDown {
		return ErrNoShutdown
	}
	return nil
}

// request is a message, with the state of the files when it arrived.
type request struct {
	requestParams
	conn      *jsonrpc2.Conn
	path      string
	documents documents
	snapshot  *workspace.Snapshot
}

// handleMessage turns a panic into the error of one request.
func (s *server) handleMessage(ctx context.Context, conn *jsonrpc2.Conn, message *jsonrpc2.Request) (any, error) {
	return engine.RecoverPanic(func() (any, error) {
		r := &request{conn: conn}
		handle := s.findHandler(message.Method)
		switch {
		case handle == nil && message.Notif:
			return nil, nil
		case handle == nil:
			return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "unsupported method " + message.Method}
		}
		if err := r.decodeParams(message); err != nil {
			return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
		}
		r.documents, r.snapshot = s.takeSnapshot()
		return handle(ctx, r)
	})
}

func (r *request) decodeParams(message *jsonrpc2.Request) (err error) {
	if message.Params != nil {
		err = json.Unmarshal(*message.Params, &r.requestParams)
	}
	if err == nil && strings.HasPrefix(message.Method, "textDocument/") {
		r.path, err = parseURI(r.TextDocument.URI)
	}
	return err
}

type handler func(context.Context, *request) (any, error)

// newQuery makes a handler of a function that reads only its request.
func newQuery[Result any](answer func(*request, context.Context) (Result, error)) handler {
	return func(ctx context.Context, r *request) (any, error) {
		ctx, cancel := context.WithTimeout(ctx, requestTimeout)
		defer cancel()
		return answer(r, ctx)
	}
}

// newUpdate makes a handler of a function that changes the state of s, and has no result.
func (s *server) newUpdate(update func(context.Context, *request)) handler {
	return func(ctx context.Context, r *request) (any, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		update(ctx, r)
		s.notifyChange()
		return nil, nil
	}
}

func (s *server) findHandler(method string) handler {
	switch method {
	case "initialize":
		return s.initialize
	case "shutdown":
		return s.newUpdate(func(context.Context, *request) { s.isShutDown = true })
	case "exit":
		return s.newUpdate(func(context.Context, *request) { s.stop() })
	case "textDocument/didOpen", "textDocument/didChange":
		return s.newUpdate(s.setText)
	case "textDocument/didClose":
		return s.newUpdate(func(_ context.Context, r *request) { delete(s.documents, r.path) })
	case "textDocument/didSave":
		return s.newUpdate(s.startCheck)
	case "textDocument/definition":
		return newQuery((*request).findDefinition)
	case "textDocument/references":
		return newQuery((*request).findReferences)
	case "textDocument/hover":
		return newQuery((*request).describeSymbol)
	case "textDocument/completion":
		return newQuery((*request).listCompletions)
	case "textDocument/documentSymbol":
		return newQuery((*request).listSymbols)
	case "textDocument/rename":
		return newQuery((*request).renameSymbol)
	case "textDocument/codeLens":
		return func(_ context.Context, r *request) (any, error) { return s.listCodeLenses(r), nil }
	case "textDocument/codeAction":
		return func(_ context.Context, r *request) (any, error) { return s.listCodeActions(r), nil }
	case "workspace/executeCommand":
		return func(ctx context.Context, r *request) (any, error) { return s.openTrace(ctx, r) }
	}
	return nil
}

func (s *server) initialize(_ context.Context, r *request) (any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.capabilities = r.Capabilities
	return json.RawMessage(initializeResult), nil
}

func (s *server) setText(_ context.Context, r *request) {
	text := r.TextDocument.Text
	for _, change := range r.ContentChanges {
		text = change.Text
	}
	s.documents[r.path] = document{r.TextDocument.URI, strings.TrimPrefix(text, "\uFEFF")}
}

func (s *server) notifyChange() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

func (s *server) takeSnapshot() (documents, *workspace.Snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	overlay := map[string]string{}
	for path, open := range s.documents {
		overlay[path] = open.text
	}
	return maps.Clone(s.documents), s.newSnapshot(overlay)
}

func (s *server) newSnapshot(overlay map[string]string) *workspace.Snapshot {
	return workspace.NewSnapshot(modules.Sources{Overlay: overlay, Lib: s.opts.Lib, PlusCal: pluscal.Mode(s.opts.PlusCal)})
}
