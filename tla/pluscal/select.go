package pluscal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"bmc/tla/source"
	"bmc/tla/syntax"
)

// Mode chooses between an algorithm and the translation in its file.
type Mode string

// The modes. The empty Mode is Auto.
const (
	Auto        Mode = "auto" // the algorithm, unless only the translation was edited
	Algorithm   Mode = "algorithm"
	Translation Mode = "translation" // the file as it is, which is what TLC reads
)

// Selection is the text to check for a file.
type Selection struct {
	// File is the file itself, or a copy with a new translation and a source.Map.
	File *source.File
	// Warning, if set, says how the algorithm and the translation differ, and which of them is checked.
	Warning *source.Error
	// FairnessConflict, if set, is the error for a check of liveness: the two differ, but only in Spec.
	FairnessConflict *source.Error
	// IsUntranslated is set if File has an algorithm and no translation.
	IsUntranslated bool
}

// Select returns the text to check for file. An error with the code source.PlusCalConflict means that the algorithm and
// the translation differ, and that the checksums do not show which of them is meant.
func Select(file *source.File, mode Mode) (Selection, error) {
	d := findDocument(file)
	switch {
	case d == nil:
		return Selection{File: file}, nil
	case d.hasTranslation():
		return d.selectByComparison(mode)
	case mode == Translation:
		return Selection{File: file, IsUntranslated: true}, nil
	}
	if d.header.File == nil {
		switch module, err := syntax.Parse(file); {
		case err != nil: // the parse of the selected file reports it
		case d.keyword.Start < module.Span.Start || d.keyword.End > module.Span.End:
			return Selection{File: file}, nil
		case mode != Algorithm && findDefinition(module.Units, "Next") != nil:
			return Selection{File: file, Warning: source.Errorf(d.keyword, "this PlusCal algorithm is not checked, since the module defines Next itself")}, nil
		}
	}
	return d.selectAlgorithm(nil)
}

func (d *document) selectAlgorithm(warning *source.Error) (Selection, error) {
	options, err := d.readOptions(Options{})
	if err != nil {
		return Selection{}, err
	}
	t, err := d.translate(options)
	if err != nil {
		return Selection{}, err
	}
	return Selection{File: t.file, Warning: warning}, nil
}

func (d *document) selectByComparison(mode Mode) (Selection, error) {
	c, err := d.compare(Options{})
	if invalid, ok := errors.AsType[*source.Error](err); ok && !errors.Is(err, source.ErrInternal) {
		return d.selectWithInvalidAlgorithm(mode, invalid)
	}
	switch {
	case err != nil:
		return Selection{}, err
	case c.difference == nil && mode == Translation:
		return Selection{File: d.file}, nil
	case c.difference == nil:
		return Selection{File: c.expected.file}, nil
	}
	describe := c.difference.describe
	updateHint := fmt.Sprintf("`bmc pcal %s` updates the translation", d.file.Name)
	isTranslationUnedited, isAlgorithmUnchanged := d.isTranslationUnedited(), c.isAlgorithmUnchanged()
	switch {
	case mode == Translation:
		return Selection{File: d.file, Warning: describe("; the translation is checked").WithHint(updateHint)}, nil
	case mode == Algorithm:
		return d.selectAlgorithm(nil)
	case c.matchesReferenceBugs():
		return Selection{File: c.expected.file, Warning: describe(", through a known fault of pcal.trans; the algorithm is checked").WithHint(updateHint)}, nil
	case isTranslationUnedited && isAlgorithmUnchanged && d.userOptions.File == nil:
		return Selection{File: d.file, Warning: describe(", probably through a flag of the translator; the translation is checked").WithHint(optionsHint)}, nil
	case isTranslationUnedited:
		return d.selectAlgorithm(describe("; the translation is stale, so the algorithm is checked").
			WithHint(updateHint + selectIf(c.difference.kind == fairnessDifference, "; "+optionsHint, "")))
	case isAlgorithmUnchanged || c.difference.kind == addedDefinition:
		return Selection{File: d.file, Warning: source.Errorf(d.header, "this PlusCal translation was edited by hand in %s, and is checked as it is", c.difference.name)}, nil
	}
	conflict := describe(", and the checksums do not show which one to check").WithHint(updateHint).WithCode(source.PlusCalConflict)
	if c.difference.kind == fairnessDifference {
		return Selection{File: d.file, FairnessConflict: conflict}, nil
	}
	return Selection{}, conflict
}

const optionsHint = "a flag such as -wf belongs in a comment, as `PlusCal options (wf)`"

// selectWithInvalidAlgorithm selects for a file with a translation, whose algorithm has the error invalid.
func (d *document) selectWithInvalidAlgorithm(mode Mode, invalid *source.Error) (Selection, error) {
	switch {
	case mode == Translation:
		return Selection{File: d.file, Warning: source.Errorf(invalid.Span, "the PlusCal algorithm is invalid, and its translation is checked: %s", invalid.Message)}, nil
	case mode == Algorithm || d.isTranslationUnedited():
		return Selection{}, invalid
	}
	return Selection{}, source.Errorf(invalid.Span, "cannot compare the PlusCal algorithm with its TLA+ translation: %s", invalid.Message).
		WithHint(cmp.Or(invalid.Hint, "correct the algorithm")).WithCode(source.PlusCalConflict)
}

// comparison is the result of comparing the translation in a document with the one that its algorithm gives.
type comparison struct {
	document *document
	// options are those of the document, and conventions those with which expected was made.
	options, conventions Options
	actual               []syntax.Unit
	expected             *translation
	difference           *difference // nil if there is none
}

func (d *document) compare(flags Options) (*comparison, error) {
	options, err := d.readOptions(flags)
	if err != nil {
		return nil, err
	}
	c := &comparison{document: d, options: options, actual: parseUnits(d.body.Text())}
	c.conventions = inferConventions(options, c.actual)
	c.expected, err = d.translate(c.conventions)
	if err != nil {
		return nil, err
	}
	c.difference = d.findDifference(c.actual, c.expected)
	return c, nil
}

// inferConventions returns options with the conventions of the translation units. None of them changes the behaviors.
func inferConventions(options Options, units []syntax.Unit) Options {
	var variables []string
	for _, unit := range units {
		if declaration, ok := unit.(*syntax.Declaration); ok && declaration.Kind == syntax.Variable {
			variables = append(variables, declaration.Text)
		}
	}
	options.AddsLabels = true
	options.keepsPC = slices.Contains(variables, "pc")
	options.declaresPCAfterGlobals = slices.Index(variables, "pc") > 0
	options.keepsTermination = findDefinition(units, "Termination") != nil
	options.inlinesTerminating = findDefinition(units, "Terminating") == nil
	return options
}

// isAlgorithmUnchanged reports whether a checksum shows that the translation was made from the present algorithm.
func (c *comparison) isAlgorithmUnchanged() bool {
	ofAlgorithm, ofTranslation := c.document.readChecksums()
	if ofAlgorithm == fairChecksum {
		t, err := c.document.translate(c.options)
		return err == nil && ofTranslation == computeTranslationChecksum(t.text)
	}
	checksum, err := c.document.computeAlgorithmChecksum(c.options)
	return err == nil && checksum == ofAlgorithm
}

func (c *comparison) matchesReferenceBugs() bool {
	options := c.conventions
	options.reproducesReferenceBugs = true
	t, err := c.document.translate(options)
	return err == nil && c.document.findDifference(c.actual, t) == nil
}
