package tla

import (
	"errors"
	"fmt"

	"bmc/tla/config"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/modules"
	"bmc/tla/pluscal"
	"bmc/tla/source"
	"bmc/tla/value"
)

// markPlusCalConflict makes a conflict between an algorithm and its translation an *eval.UnsupportedError: the spec is
// valid, but it is unknown which of the two a verdict should be about.
func markPlusCalConflict(err error) error {
	if sourceErr, ok := errors.AsType[*source.Error](err); ok && sourceErr.Code == source.PlusCalConflict {
		return &eval.UnsupportedError{Detail: sourceErr}
	}
	return err
}

// checkPlusCal adds the warnings about translations to model, and returns a conflict that affects its liveness checks.
func checkPlusCal(set *modules.Set, model *ir.Model) error {
	for _, module := range set.ReadOrder {
		if conflict := module.PlusCal.FairnessConflict; conflict != nil && len(model.Liveness) > 0 {
			copied := *conflict // callers extend its hint
			return markPlusCalConflict(&copied)
		}
		if warning := module.PlusCal.Warning; warning != nil {
			model.Warnings = append(model.Warnings, warning)
		}
	}
	return nil
}

// addPlusCalHint extends err when its likely cause is a PlusCal algorithm that has not been translated.
func addPlusCalHint(set *modules.Set, err error) error {
	sourceErr, ok := errors.AsType[*source.Error](err)
	if !ok || sourceErr.Code == source.SyntaxError {
		return err
	}
	for _, module := range set.ReadOrder {
		if module.PlusCal.IsUntranslated {
			sourceErr.Message += fmt.Sprintf("; the PlusCal algorithm in module %s has no TLA+ translation", module.Name.Text)
			return sourceErr.WithCode(source.NoCode).WithHint("translate it first: bmc pcal " + module.Span.File.Name)
		}
	}
	return err
}

// lacksDefaultValue reports whether err says that the config has no value for the constant that the translator declares.
func lacksDefaultValue(err error) bool {
	sourceErr, ok := errors.AsType[*source.Error](err)
	return ok && sourceErr.Code == source.ConstantWithoutValue && sourceErr.Span.IsSynthetic() &&
		sourceErr.Span.Text() == pluscal.DefaultValue
}

// addDefaultValue adds the entry to c that the reference translator writes into a config.
func addDefaultValue(c *config.Config, store *value.Store) error {
	entry, err := config.Parse(&source.File{Text: pluscal.DefaultValueEntry}, store)
	if err != nil {
		return err
	}
	c.Overrides = append(c.Overrides, entry.Overrides...)
	c.ModelValues[pluscal.DefaultValue] = entry.ModelValues[pluscal.DefaultValue]
	return nil
}
