package pluscal

import (
	"errors"
	"fmt"
	"strings"

	"bmc/tla/source"
	"bmc/tla/syntax"
)

// Rewritten is a file with a new translation.
type Rewritten struct {
	Text string
	// Options are the flags with the changes of the file's options line.
	Options     Options
	AddedLabels []AddedLabel
	// UsesDefaultValue is set if the translation declares the constant DefaultValue.
	UsesDefaultValue bool
	// MayDiscardEdits is set if the file had a translation without a checksum that shows it to be unedited.
	MayDiscardEdits bool
}

// ErrNoAlgorithm is the error for a file that has no algorithm to translate.
var ErrNoAlgorithm = errors.New("no PlusCal algorithm")

func requireDocument(file *source.File) (*document, error) {
	if d := findDocument(file); d != nil {
		return d, nil
	}
	return nil, fmt.Errorf("%s has %w: one starts with --algorithm, in a comment", file.Name, ErrNoAlgorithm)
}

// Rewrite returns the text of file with a new translation and new checksums. The translation records flags in an
// options line, so that Select and TLC read the algorithm in the same way.
func Rewrite(file *source.File, flags Options) (*Rewritten, error) {
	d, err := requireDocument(file)
	if err != nil {
		return nil, err
	}
	d.recordedOptions = source.Span{}
	options, err := d.readOptions(flags)
	if err != nil {
		return nil, err
	}
	t, err := d.translate(options)
	if err != nil {
		return nil, err
	}
	if err := t.checkSyntax(); err != nil {
		return nil, err
	}
	ofAlgorithm, err := d.computeAlgorithmChecksum(options)
	if err != nil {
		return nil, err
	}
	body := flags.formatLine() + strings.TrimPrefix(t.text, "\n")
	return &Rewritten{d.replaceBody(body, ofAlgorithm), options, t.addedLabels, t.algorithm.usesDefaultValue, d.hasTranslation() && !d.isTranslationUnedited()}, nil
}

// checkSyntax returns the module's first syntax error if that is in the translation.
func (t *translation) checkSyntax() error {
	if !t.algorithm.mayHaveSyntaxError {
		return nil
	}
	_, err := syntax.Parse(t.file)
	root := t.file.Map.Root
	if syntaxErr, ok := errors.AsType[*source.Error](err); ok && root.Start <= syntaxErr.Span.Start && syntaxErr.Span.Start < root.End {
		return err
	}
	return nil
}

// replaceBody returns the text of the file with body between the markers, in the file's style of line endings.
func (d *document) replaceBody(body, ofAlgorithm string) string {
	text, ofTranslation := d.file.Text, computeTranslationChecksum(body)
	convertLines := func(lines string) string {
		return strings.ReplaceAll(lines, "\n", selectIf(strings.HasSuffix(text[:d.findNextLine(int(d.keyword.End))], "\r\n"), "\r\n", "\n"))
	}
	before, after := text[:d.body.Start], text[d.body.End:]
	if d.header.File == nil {
		header := updateHeader(`\* BEGIN TRANSLATION`, ofAlgorithm, ofTranslation)
		return before + convertLines(selectIf(strings.HasSuffix(before, "\n"), "", "\n")+header+"\n"+body+"\\* END TRANSLATION\n") + after
	}
	return text[:d.header.Start] + updateHeader(d.header.Text(), ofAlgorithm, ofTranslation) + before[d.header.End:] + convertLines(body) + after
}

// updateHeader replaces the checksums of header, or inserts them if it has none. It keeps `\in STRING`.
func updateHeader(header, ofAlgorithm, ofTranslation string) string {
	pattern := checksumPattern()
	if !pattern.MatchString(header) {
		end := beginPattern().FindStringIndex(header)[1]
		return fmt.Sprintf(`%s (chksum(pcal) = %q /\ chksum(tla) = %q)%s`, header[:end], ofAlgorithm, ofTranslation, header[end:])
	}
	return pattern.ReplaceAllStringFunc(header, func(entry string) string {
		prefix, _, hasValue := strings.Cut(entry, `"`)
		if !hasValue {
			return entry
		}
		return prefix + `"` + selectIf(isTranslationChecksum(pattern.FindStringSubmatch(entry)[1]), ofTranslation, ofAlgorithm) + `"`
	})
}

// CheckCurrent returns the reason why the translation in file is not that of its algorithm, or nil if it is. Layout and
// comments do not count.
func CheckCurrent(file *source.File, flags Options) (stale *source.Error, err error) {
	d, err := requireDocument(file)
	if err != nil {
		return nil, err
	}
	c, err := d.compare(flags)
	if err != nil {
		return nil, err
	}
	ofAlgorithm, _ := d.readChecksums()
	checksum, err := d.computeAlgorithmChecksum(c.options)
	switch {
	case err != nil:
		return nil, err
	case !d.hasTranslation():
		return source.Errorf(d.keyword, "this PlusCal algorithm has no TLA+ translation"), nil
	case c.difference != nil:
		return c.difference.describe(""), nil
	case ofAlgorithm != "" && ofAlgorithm != checksum:
		return source.Errorf(d.header, "chksum(pcal) is not the checksum of the algorithm"), nil
	}
	return nil, nil
}
