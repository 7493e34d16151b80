package tla

import "bmc/tla/modules"

// SpecError reports that a spec cannot be read, parsed or resolved. It wraps a *source.Error if there is a position.
type SpecError struct {
	Err error
	modules.Inputs
}

func (e *SpecError) Error() string { return e.Err.Error() }
func (e *SpecError) Unwrap() error { return e.Err }

// ConfigError reports that a config cannot be read or does not match its spec. It wraps a *source.Error if there is a
// position.
type ConfigError struct {
	Err error
	modules.Inputs
}

func (e *ConfigError) Error() string { return e.Err.Error() }
func (e *ConfigError) Unwrap() error { return e.Err }
