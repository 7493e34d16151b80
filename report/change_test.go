package report

import (
	"encoding/json/v2"
	"slices"
	"strings"
	"testing"

	"bmc/bmc/bmctest"
	"bmc/report/itf"
	"bmc/tla"
	"bmc/tla/tlatest"
)

func loadTestSpec(t *testing.T) *tla.Spec {
	return bmctest.Load(t, "CONSTANT m\nVARIABLE x\nInit == x = 0\nNext == x' = x", "INIT Init NEXT Next CONSTANT m = m")
}

func TestChanges(t *testing.T) {
	spec := loadTestSpec(t)
	for _, test := range [][3]string{
		{`<<[life |-> "Live", n |-> 1]>>`, `<<[life |-> "Retiring", n |-> 1]>>`, `h[1].life: "Live" -> "Retiring"`},
		{`m :> 1`, `m :> 2`, `h[m]: 1 -> 2`},
		{`"a b" :> 1`, `"a b" :> 1 @@ "c" :> 2`, `h.c: (absent) -> 2`},
		{`"a b" :> 1`, `"a b" :> 2`, `h["a b"]: 1 -> 2`},
		{`<<1, 2>>`, `<<2>>`, `h: <<1, 2>> -> <<2>>`},
		{`[i \in 1..30 |-> i]`, `[i \in 1..31 |-> i]`, `h[31]: (absent) -> 31`},
		{`{1}`, `{1, 2}`, `h: {1} -> {1, 2}`},
		{`1..20`, `2..22`, `h: gains 21, 22; loses 1`},
		{`m`, `<<1>>`, `h: m -> <<1>>`},
	} {
		lines := slices.Collect(formatChanges(spec.Model.Store, "h", tlatest.EvalConstant(t, spec, test[0]), tlatest.EvalConstant(t, spec, test[1])))
		if actual := strings.Join(lines, "\n"); actual != test[2] {
			t.Errorf("got %s, expected %s", actual, test[2])
		}
	}
}

func TestITF(t *testing.T) {
	spec := loadTestSpec(t)
	for text, expected := range map[string]string{
		`<<-5, "a\"", m, TRUE>>`: `[{"#bigint":"-5"},"a\"","m",true]`,
		`[f |-> {<<>>}]`:         `{"f":{"#set":[[]]}}`,
		`m :> TRUE`:              `{"#map":[["m",true]]}`,
		`"#set" :> TRUE`:         `{"#map":[["#set",true]]}`,
		`Nat`:                    `{"#unserializable":"Nat"}`,
	} {
		actual, err := json.Marshal(itf.Value{Store: spec.Model.Store, Value: tlatest.EvalConstant(t, spec, text)})
		if string(actual) != expected {
			t.Errorf("%s: got %s (%v), expected %s", text, actual, err, expected)
		}
	}
}
