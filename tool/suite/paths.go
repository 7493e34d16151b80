package suite

import "bmc/bmc"

// DefaultFile is the suite that is run when none is named.
const DefaultFile = "bmc.yaml"

// ResolvePaths returns the options of c, with the full paths of its spec and its config.
func (s *Suite) ResolvePaths(c *Case) bmc.Options {
	return bmc.ResolvePaths(s.buildOptions(c, bmc.Options{}))
}

// HasCheckResult reports whether Result is about the config's checks, and not about a goal of the case.
func (o *Outcome) HasCheckResult() bool { return !o.Case.isQueryOnly() }
