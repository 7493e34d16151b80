// Package tlatest loads small specs from strings. It is for the tests of the packages that bmc imports, which cannot
// import bmctest.
package tlatest

import (
	"testing"
	"testing/fstest"

	"bmc/tla"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// Files returns a file system with M.tla, a module with the given body, and M.cfg. The body starts on line 1.
func Files(body, config string) fstest.MapFS {
	return fstest.MapFS{"M.tla": {Data: []byte("---- MODULE M ---- " + body + "\n====")}, "M.cfg": {Data: []byte(config)}}
}

// Load loads the spec that Files describes.
func Load(t testing.TB, body, config string) *tla.Spec {
	t.Helper()
	spec, err := tla.Load(t.Context(), "M.tla", tla.Options{FS: Files(body, config)})
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

// Resolve resolves the expression text in the scope of spec.
func Resolve(t testing.TB, spec *tla.Spec, text string) *ir.Expr {
	t.Helper()
	x, err := spec.Expr(text)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

// EvalConstant returns the value of the constant expression text in the scope of spec.
func EvalConstant(t testing.TB, spec *tla.Spec, text string) value.Value {
	t.Helper()
	v, err := eval.New(t.Context(), spec.Model, eval.Environment{}).Eval(Resolve(t, spec, text), nil, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return v
}
