package suite

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxMatrixSize limits the cases that one matrix expands to.
const maxMatrixSize = 10_000

// expandMatrix returns a copy of c for each combination of the values in c.Matrix, named like Lock[Fast=TRUE,N=2].
func (c *Case) expandMatrix() ([]Case, error) {
	cases, names := []Case{*c}, slices.Sorted(maps.Keys(c.Matrix))
	for _, name := range names {
		values := c.Matrix[name]
		switch _, isSet := c.Set[name]; {
		case isSet:
			return nil, fmt.Errorf("%s is in both set and matrix", name)
		case len(values) == 0:
			return nil, fmt.Errorf("the matrix has no value for %s", name)
		case len(cases)*len(values) > maxMatrixSize:
			return nil, fmt.Errorf("the matrix has more than %d combinations", maxMatrixSize)
		}
		var expanded []Case
		for _, partial := range cases {
			for _, value := range values {
				next := partial
				next.Set = map[string]Expression{name: value}
				maps.Copy(next.Set, partial.Set)
				expanded = append(expanded, next)
			}
		}
		cases = expanded
	}
	if len(names) == 0 {
		return cases, nil
	}
	for i := range cases {
		var settings []string
		for _, name := range names {
			settings = append(settings, name+"="+string(cases[i].Set[name]))
		}
		cases[i].Name += "[" + strings.Join(settings, ",") + "]"
	}
	return cases, nil
}
