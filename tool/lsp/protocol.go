package lsp

// These are the structures of the Language Server Protocol 3.17, with only the fields that the server uses.

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"` // in UTF-16 code units
}

type textRange struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string    `json:"uri"`
	Range textRange `json:"range"`
}

// requestParams is the union of the parameters of the client's requests and notifications.
type requestParams struct {
	TextDocument struct {
		URI  string `json:"uri"`
		Text string `json:"text"`
	} `json:"textDocument"`
	Position       position `json:"position"`
	ContentChanges []struct {
		Text string `json:"text"`
	} `json:"contentChanges"`
	Context struct {
		IncludeDeclaration bool `json:"includeDeclaration"`
	} `json:"context"`
	NewName      string             `json:"newName"`
	Command      string             `json:"command"`
	Arguments    []string           `json:"arguments"`
	Capabilities clientCapabilities `json:"capabilities"`
}

type clientCapabilities struct {
	Workspace struct {
		CodeLens struct {
			RefreshSupport bool `json:"refreshSupport"`
		} `json:"codeLens"`
	} `json:"workspace"`
	Window struct {
		ShowDocument struct {
			Support bool `json:"support"`
		} `json:"showDocument"`
	} `json:"window"`
}

// initializeResult is constant. The value 1 of "change" asks for the whole text of a changed document.
const initializeResult = `{
	"serverInfo": {"name": "bmc"},
	"capabilities": {
		"textDocumentSync": {"openClose": true, "change": 1, "save": {}},
		"definitionProvider": true,
		"referencesProvider": true,
		"hoverProvider": true,
		"completionProvider": {"triggerCharacters": ["!"]},
		"documentSymbolProvider": true,
		"renameProvider": true,
		"codeLensProvider": {},
		"codeActionProvider": true,
		"executeCommandProvider": {"commands": ["` + openTraceCommand + `"]}
	}
}`

// severity is that of a diagnostic, and also the type of a message.
type severity int

const (
	severityError severity = iota + 1
	severityWarning
	severityInformation
)

type diagnostic struct {
	Range    textRange            `json:"range"`
	Severity severity             `json:"severity"`
	Code     string               `json:"code,omitempty"`
	Source   string               `json:"source"`
	Message  string               `json:"message"`
	Related  []relatedInformation `json:"relatedInformation,omitempty"`
}

type relatedInformation struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type publishDiagnosticsParams struct {
	URI         string       `json:"uri"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type markupContent struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

type hover struct {
	Contents markupContent `json:"contents"`
	Range    textRange     `json:"range"`
}

type completionItem struct {
	Label  string `json:"label"`
	Kind   int    `json:"kind"`
	Detail string `json:"detail,omitempty"`
}

type documentSymbol struct {
	Name           string    `json:"name"`
	Detail         string    `json:"detail"`
	Kind           int       `json:"kind"`
	Range          textRange `json:"range"`
	SelectionRange textRange `json:"selectionRange"`
}

type textEdit struct {
	Range   textRange `json:"range"`
	NewText string    `json:"newText"`
}

type workspaceEdit struct {
	Changes map[string][]textEdit `json:"changes"`
}

type command struct {
	Title     string   `json:"title"`
	Command   string   `json:"command"`
	Arguments []string `json:"arguments"`
}

type codeLens struct {
	Range   textRange `json:"range"`
	Command command   `json:"command"`
}

type showDocumentParams struct {
	URI      string `json:"uri"`
	External bool   `json:"external"`
}

type showMessageParams struct {
	Type    severity `json:"type"`
	Message string   `json:"message"`
}
