// Package bmctest loads small specs that a test holds as text.
package bmctest

import (
	"testing"

	"bmc/bmc"
	"bmc/tla"
	"bmc/tla/tlatest"
)

const extendsClause = "EXTENDS Integers, Sequences, TLC\n"

// NewOptions returns the options that check a module M with the given body and config. M extends Integers, Sequences
// and TLC.
func NewOptions(body, config string) bmc.Options {
	return bmc.Options{Spec: "M.tla", FS: tlatest.Files(extendsClause+body, config)}
}

// Load loads the spec that NewOptions describes.
func Load(t testing.TB, body, config string) *tla.Spec {
	t.Helper()
	return tlatest.Load(t, extendsClause+body, config)
}
