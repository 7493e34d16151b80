package pluscal

import (
	"strings"
	"sync"

	"bmc/internal/lazyregexp"
	"bmc/tla/source"
	"bmc/tla/syntax"
)

var (
	keywordPattern         = lazyregexp.New(`--(?:fair\s+)?algorithm\b`)
	openingPattern         = lazyregexp.New(`^\s+\w+\s*(?:\{|(?:variables?|define|macro|procedure|fair|process|begin)\b)`)
	beginPattern           = lazyregexp.New(`BEGIN +TRANSLATION`)
	endPattern             = lazyregexp.New(`END +TRANSLATION`)
	checksumPattern        = lazyregexp.New(`(?i)ch(?:ec)?ksum\((p(?:lus)?cal|tla\+?)\)\s*(?:=\s*"([0-9a-f]*)"|\\in\s*STRING)`)
	optionsPattern         = lazyregexp.New(`PlusCal\s+options\s*\(([^)]*)\)`)
	selfDeclarationPattern = lazyregexp.New(`\bself\s*==|CONSTANTS?\s+(?:\w+\s*,\s*)*self\b`)
)

// document holds the positions of the PlusCal parts of a file.
type document struct {
	file *source.File
	// keyword is `--algorithm` or `--fair algorithm`.
	keyword source.Span
	// header reaches from BEGIN TRANSLATION to the end of its line. It is zero if the file has no such line.
	header source.Span
	// body covers the lines between the two markers. Without markers it is the empty span after the algorithm's comment.
	body source.Span
	// userOptions is the list of the options line outside body, and recordedOptions of that inside it. Each may be zero.
	userOptions, recordedOptions source.Span
	// scanAlgorithm is scanTokens for the text after keyword. Every parse shares its result.
	scanAlgorithm func() ([]token, *source.Error)
}

// findDocument returns nil if file has no algorithm.
func findDocument(file *source.File) *document {
	if !strings.Contains(file.Text, "algorithm") {
		return nil
	}
	d := &document{file: file}
	d.keyword = d.findKeyword()
	if d.keyword.File == nil {
		return nil
	}
	d.scanAlgorithm = sync.OnceValues(func() ([]token, *source.Error) { return scanTokens(file, int(d.keyword.End)) })
	d.findTranslation()
	for _, match := range optionsPattern().FindAllStringSubmatchIndex(file.Text, -1) {
		if list := d.newSpan(match[2], match[3]); d.body.Start <= list.Start && list.End <= d.body.End {
			d.recordedOptions = list
		} else if d.userOptions.File == nil {
			d.userOptions = list
		}
	}
	return d
}

func (d *document) newSpan(start, end int) source.Span {
	return source.Span{File: d.file, Start: int32(start), End: int32(end)}
}

func (d *document) findLineStart(offset int) int {
	return strings.LastIndexByte(d.file.Text[:offset], '\n') + 1
}

// findNextLine returns the offset of the line after that of offset, or the length of the file.
func (d *document) findNextLine(offset int) int {
	if length := strings.IndexByte(d.file.Text[offset:], '\n'); length >= 0 {
		return offset + length + 1
	}
	return len(d.file.Text)
}

// findKeyword skips a keyword that is in a line comment or in a sentence.
func (d *document) findKeyword() source.Span {
	text := d.file.Text
	for _, match := range keywordPattern().FindAllStringIndex(text, -1) {
		before := text[d.findLineStart(match[0]):match[0]]
		startsLine := strings.Trim(before, "(* \t") == ""
		if startsLine || !strings.Contains(before, `\*`) && strings.Count(before, `"`)%2 == 0 && openingPattern().MatchString(text[match[1]:]) {
			return d.newSpan(match[0], match[1])
		}
	}
	return source.Span{}
}

// findTranslation sets header and body. It leaves body zero if a marker or the end of the comment is missing.
func (d *document) findTranslation() {
	text := d.file.Text
	if begin := beginPattern().FindStringIndex(text); begin != nil {
		start := d.findNextLine(begin[1])
		d.header = d.newSpan(begin[0], len(strings.TrimRight(text[:start], "\r\n")))
		if end := endPattern().FindStringIndex(text[start:]); end != nil {
			d.body = d.newSpan(start, d.findLineStart(start+end[0]))
		}
		return
	}
	length := syntax.MeasureBlockComment("(*" + text[d.keyword.End:])
	if length < 0 {
		return
	}
	end := int(d.keyword.End) + length - len("(*")
	if rest := strings.TrimSpace(text[end:d.findNextLine(end)]); rest == "" || strings.HasPrefix(rest, `\*`) {
		end = d.findNextLine(end)
	}
	d.body = d.newSpan(end, end)
}

// requireBody throws an error if the file has no position for a translation.
func (d *document) requireBody() {
	switch {
	case d.body.File == nil && d.header.File != nil:
		source.Errorf(d.header, "no line with END TRANSLATION follows this one").Throw()
	case d.body.File == nil:
		source.Errorf(d.keyword, "the algorithm must be in a comment that ends with *)").Throw()
	}
}

func (d *document) hasTranslation() bool { return strings.TrimSpace(d.body.Text()) != "" }

// readChecksums returns the checksums on the header line. One that is absent, or disabled by `\in STRING`, is "".
func (d *document) readChecksums() (ofAlgorithm, ofTranslation string) {
	for _, match := range checksumPattern().FindAllStringSubmatch(d.header.Text(), 2) {
		if isTranslationChecksum(match[1]) {
			ofTranslation = strings.ToLower(match[2])
		} else {
			ofAlgorithm = strings.ToLower(match[2])
		}
	}
	return ofAlgorithm, ofTranslation
}

func isTranslationChecksum(argument string) bool {
	return strings.HasPrefix(strings.ToLower(argument), "tla")
}

// isTranslationUnedited reports whether the checksum of the translation shows that it was not edited.
func (d *document) isTranslationUnedited() bool {
	_, recorded := d.readChecksums()
	return recorded == computeTranslationChecksum(d.body.Text())
}
