package lsp

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"bmc/tla/source"
)

// document is a file that is open in the editor.
type document struct {
	// uri is kept as the client spells it, since clients differ in which characters they escape.
	uri  string
	text string
}

// documents holds the open files by path.
type documents map[string]document

func parseURI(uri string) (path string, err error) {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return "", fmt.Errorf("%q is not the URI of a file", uri)
	}
	path = filepath.FromSlash(parsed.Path)
	if len(path) > 1 && filepath.VolumeName(path[1:]) != "" { // /C:/specs
		path = path[1:]
	}
	return filepath.Clean(path), nil
}

func formatURI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func (d documents) getURI(path string) string { return cmp.Or(d[path].uri, formatURI(path)) }

// locate converts a span in a file of the user. If the file has been edited since, a span after the edits moves with its
// text.
func (d documents) locate(span source.Span) location {
	span = span.Origin()
	text, start, end := span.File.Text, int(span.Start), int(span.End)
	if open, ok := d[span.File.Name]; ok && open.text != text && strings.HasSuffix(open.text, text[start:]) {
		shift := len(open.text) - len(text)
		text, start, end = open.text, start+shift, end+shift
	}
	return location{d.getURI(span.File.Name), textRange{convertOffset(text, start), convertOffset(text, end)}}
}

func convertOffset(text string, offset int) position {
	before := text[:offset]
	p := position{Line: strings.Count(before, "\n")}
	for _, r := range before[strings.LastIndexByte(before, '\n')+1:] {
		p.Character += utf16.RuneLen(r)
	}
	return p
}

// convertPosition returns the offset of p. A position beyond the end of its line or of text means that end.
func convertPosition(text string, p position) int32 {
	rest := text
	for i := 0; i < p.Line && rest != ""; i++ {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	lineStart, unitCount := len(text)-len(rest), 0
	for i, r := range rest {
		if unitCount >= p.Character || r == '\n' || r == '\r' {
			return int32(lineStart + i)
		}
		unitCount += utf16.RuneLen(r)
	}
	return int32(len(text))
}
