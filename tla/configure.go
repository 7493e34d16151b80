package tla

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"bmc/tla/config"
	"bmc/tla/host"
	"bmc/tla/ir"
	"bmc/tla/model"
	"bmc/tla/modules"
	"bmc/tla/resolve"
	"bmc/tla/source"
	"bmc/tla/syntax"
	"bmc/tla/value"
)

// Configuration is a TLC config and the changes to make to it. Each change is a file of its own, whose Name appears in
// error messages.
type Configuration struct {
	// Config is the path of the config. The default is the spec's path with the extension .cfg.
	Config string
	// Overrides holds NAME=EXPR for each constant or definition to replace.
	Overrides []*source.File
	// Invariants, if any, name what to check instead of the config's invariants and properties.
	Invariants []*source.File
	// ExtraInvariants and ExtraPostconditions are checked in addition to those of the config.
	ExtraInvariants, ExtraPostconditions []*source.File
	// Host holds the seed and the permissions of the spec.
	Host host.Options

	// addsDefaultValue adds the entry for the constant that a PlusCal translation may declare.
	addsDefaultValue bool
}

// Spec is a spec with its config applied.
type Spec struct {
	Scope
	Model *ir.Model
	// ModuleTexts holds the text of each module in the order of reading, and ConfigText that of the config.
	ModuleTexts []string
	ConfigText  string
}

// Configure applies a config and builds the model. Its error is a *SpecError if Bind fails too or the fairness of a
// PlusCal algorithm conflicts with its translation, and otherwise a *ConfigError or the cause of ctx.
func (p *Parsed) Configure(ctx context.Context, configuration Configuration) (_ *Spec, err error) {
	defer preferContextError(ctx, &err)
	search := p.search.Clone()
	spec, configErr := p.buildSpec(ctx, search, configuration)
	if lacksDefaultValue(configErr) {
		search, configuration.addsDefaultValue = p.search.Clone(), true
		spec, configErr = p.buildSpec(ctx, search, configuration)
	}
	if configErr == nil {
		if err := checkPlusCal(p.Modules, spec.Model); err != nil {
			return nil, &SpecError{err, search.Inputs}
		}
		return spec, nil
	}
	if err := p.analyze(ctx).Err; err != nil {
		return nil, &SpecError{err, search.Inputs}
	}
	return nil, &ConfigError{addPlusCalHint(p.Modules, configErr), search.Inputs}
}

func (p *Parsed) buildSpec(ctx context.Context, search *modules.Search, configuration Configuration) (_ *Spec, err error) {
	defer source.Catch(&err, &source.Span{})
	// TLC interns the strings of the config before those of the spec, which determines their order.
	store := value.NewStore()
	specPath := p.Modules.Root.Span.File.Name
	configFile, err := search.Read(cmp.Or(configuration.Config, strings.TrimSuffix(specPath, filepath.Ext(specPath))+".cfg"))
	if err != nil {
		return nil, err
	}
	c, err := parseConfig(configFile, store, configuration)
	if err != nil {
		return nil, err
	}
	settings := make([]resolve.Setting, len(configuration.Overrides))
	for i, file := range configuration.Overrides {
		settings[i], err = parseSetting(file, store)
		if err != nil {
			return nil, err
		}
	}
	resolver, err := p.resolveNames(ctx, store, func(r *resolve.Resolver) error { return r.Configure(c, settings) })
	if err != nil {
		return nil, err
	}
	m, err := model.Build(ctx, resolver, c, configuration.Host)
	if err != nil {
		return nil, err
	}
	spec := &Spec{Scope: Scope{Inputs: search.Inputs, resolver: resolver}, Model: m, ConfigText: configFile.Text}
	for _, module := range p.Modules.ReadOrder {
		spec.ModuleTexts = append(spec.ModuleTexts, module.Span.File.Text)
	}
	return spec, nil
}

func parseConfig(file *source.File, store *value.Store, configuration Configuration) (*config.Config, error) {
	c, err := config.Parse(file, store)
	if err != nil {
		return nil, err
	}
	if configuration.addsDefaultValue {
		if err := addDefaultValue(c, store); err != nil {
			return nil, err
		}
	}
	if len(configuration.Invariants) > 0 {
		c.Invariants, c.Properties, c.Postconditions, c.Possible = nil, nil, nil, nil
	}
	for _, file := range configuration.ExtraPostconditions {
		c.Postconditions = append(c.Postconditions, convertToName(file))
	}
	for _, name := range slices.Concat(configuration.Invariants, configuration.ExtraInvariants) {
		if name.Text == "" {
			return nil, source.Errorf(source.Span{}, "%s needs the name of an invariant", name.Name)
		}
		c.Invariants = append(c.Invariants, convertToName(name))
	}
	return c, nil
}

// convertToName returns the whole text of file, which may be an expression, as a name in a config.
func convertToName(file *source.File) config.Name {
	return config.Name{Text: file.Text, Span: source.Span{File: file, End: int32(len(file.Text))}}
}

func parseSetting(file *source.File, store *value.Store) (resolve.Setting, error) {
	left, _, hasEquals := strings.Cut(file.Text, "=")
	name := syntax.Name{Text: strings.TrimSpace(left), Span: source.Span{File: file, End: int32(len(left))}}
	if !hasEquals || name.Text == "" {
		return resolve.Setting{}, source.Errorf(name.Span, "expected NAME=EXPR")
	}
	x, err := syntax.ParseExpr(file, len(left)+1)
	if err != nil {
		return resolve.Setting{}, err
	}
	internLiterals(store, x)
	return resolve.Setting{Name: name, Value: x}, nil
}

// internLiterals orders the strings and model values of a setting as if it were part of the config.
func internLiterals(store *value.Store, x *syntax.Expr) {
	if x.Kind == syntax.String || x.IsName() {
		store.Intern(x.Name.Text)
	}
	for _, arg := range x.Args {
		internLiterals(store, arg)
	}
}
