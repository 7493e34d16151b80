package pluscal

import "bmc/tla/source"

// translation is the output of the translator.
type translation struct {
	text string
	// file is the document's file with text in place of its body.
	file *source.File
	// origins holds the part of the algorithm that each generated definition comes from.
	origins     map[string]source.Span
	addedLabels []AddedLabel
	algorithm   *algorithm
}

// readOptions returns flags with the changes of the user's options line. If flags change nothing, it starts from the
// flags that the translation records.
func (d *document) readOptions(flags Options) (_ Options, err error) {
	defer source.Catch(&err, &d.keyword)
	if flags.formatLine() == "" {
		flags.applyLine(d.recordedOptions)
	}
	flags.applyLine(d.userOptions)
	return flags, nil
}

// lowerAlgorithm runs the passes that precede the output.
func (d *document) lowerAlgorithm(options Options) (*algorithm, []*action, []AddedLabel) {
	a := d.parseAlgorithm(options)
	addedLabels := a.splitAtLabels()
	a.renameConflicts()
	a.addIndirectCallees()
	return a, a.lower(), addedLabels
}

func (d *document) translate(options Options) (_ *translation, err error) {
	defer source.Catch(&err, &d.keyword)
	d.requireBody()
	a, actions, addedLabels := d.lowerAlgorithm(options)
	g := generateTranslation(a, actions, d.body.Start)
	text := g.text.String()
	file := &source.File{
		Name: d.file.Name, Text: d.file.Text[:d.body.Start] + text + d.file.Text[d.body.End:],
		Map: &source.Map{Original: d.file, Root: g.current, Shift: g.current.End - d.body.End},
	}
	return &translation{text, file, g.origins, addedLabels, a}, nil
}

// computeAlgorithmChecksum returns the chksum(pcal) that the reference translator computes with options.
func (d *document) computeAlgorithmChecksum(options Options) (_ string, err error) {
	defer source.Catch(&err, &d.keyword)
	options.reproducesReferenceBugs, options.AddsLabels = true, true
	a, _, _ := d.lowerAlgorithm(options)
	return a.computeChecksum(), nil
}
