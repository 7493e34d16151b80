package pluscal

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bmc/tla/source"
)

// DefaultValue is the constant that is the initial value of a variable that is declared without one.
const DefaultValue = "defaultInitValue"

// DefaultValueEntry is the entry of a config that makes DefaultValue a model value.
const DefaultValueEntry = "CONSTANT " + DefaultValue + " = " + DefaultValue

// Options holds the reference translator's options, from its command line or from the line `PlusCal options (...)`.
type Options struct {
	// Fairness is "", "wf", "sf", "wfNext" or "nof".
	Fairness                                string
	Termination, AddsLabels, NoDoneDisjunct bool
	LabelRoot                               string
	// Version is the version of PlusCal in which the algorithm is written, or 0.
	Version            float64
	LineWidth          int
	NoConfig, NoBackup bool

	// reproducesReferenceBugs selects the reference translator's output where that is wrong.
	reproducesReferenceBugs bool
	// These fields select the conventions of the reference translator's older versions.
	keepsPC, keepsTermination, declaresPCAfterGlobals, inlinesTerminating bool
}

// getFairness returns o.Fairness, or the fairness that o.Termination implies.
func (o Options) getFairness() string {
	return selectIf(o.Fairness == "" && o.Termination, "wf", o.Fairness)
}

// versionRequiresPC reports whether the version is one in which a translation always has pc.
func (o Options) versionRequiresPC() bool { return o.Version > 0 && o.Version < 1.5 }

// NewFlagSet returns flags that set the fields of o. They have the reference translator's names.
func (o *Options) NewFlagSet() *flag.FlagSet {
	const minLineWidth = 60
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	hasFairness := false
	for _, name := range []string{"wf", "sf", "wfNext", "nof"} {
		flags.BoolFunc(name, "", func(string) error {
			if hasFairness {
				return errors.New("only one of wf, sf, wfNext and nof is allowed")
			}
			o.Fairness, hasFairness = name, true
			return nil
		})
	}
	flags.BoolVar(&o.Termination, "termination", o.Termination, "")
	flags.BoolVar(&o.AddsLabels, "label", o.AddsLabels, "")
	flags.BoolVar(&o.NoDoneDisjunct, "noDoneDisjunct", o.NoDoneDisjunct, "")
	flags.BoolVar(&o.NoConfig, "nocfg", o.NoConfig, "")
	flags.BoolVar(&o.NoBackup, "noold", o.NoBackup, "")
	flags.Float64Var(&o.Version, "version", o.Version, "")
	flags.Func("labelRoot", "", func(root string) error {
		if !regexp.MustCompile(`^[a-zA-Z]\w*$`).MatchString(root) {
			return errors.New("expected a name that starts with a letter")
		}
		o.LabelRoot = root
		return nil
	})
	flags.Func("lineWidth", "", func(text string) error {
		width, err := strconv.Atoi(text)
		if err != nil || width < minLineWidth {
			return fmt.Errorf("expected a number of at least %d", minLineWidth)
		}
		o.LineWidth = width
		return nil
	})
	return flags
}

// applyLine sets the options that list, the text in the parentheses of an options line, names. It throws an error at
// list if that is invalid.
func (o *Options) applyLine(list source.Span) {
	if list.File == nil {
		return
	}
	words := strings.Fields(strings.ReplaceAll(list.Text(), ",", " "))
	for i := 0; i < len(words); i++ {
		words[i] = "-" + strings.TrimPrefix(words[i], "-")
		if slices.Contains([]string{"-labelRoot", "-version", "-lineWidth"}, words[i]) {
			i++
		}
	}
	if err := o.NewFlagSet().Parse(words); err != nil {
		source.Errorf(list, "invalid PlusCal options: %v", err).Throw()
	}
}

// formatLine returns the comment line with those of the options that affect the meaning of a translation, or "".
func (o Options) formatLine() string {
	words := slices.DeleteFunc([]string{
		o.getFairness(),
		selectIf(o.AddsLabels, "label", ""),
		selectIf(o.NoDoneDisjunct, "noDoneDisjunct", ""),
		selectIf(o.LabelRoot != "", "labelRoot "+o.LabelRoot, ""),
		selectIf(o.Version != 0, fmt.Sprintf("version %.1f", o.Version), ""),
	}, func(word string) bool { return word == "" })
	return selectIf(len(words) > 0, `\* PlusCal options (`+strings.Join(words, ", ")+")\n", "")
}
