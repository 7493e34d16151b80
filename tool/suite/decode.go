package suite

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"bmc/tla/source"
)

// maxSetNesting limits the nesting of lists in a value, which a YAML alias could make cyclic.
const maxSetNesting = 4

// lineError is an error at a line of the suite file.
type lineError struct {
	line    int
	message string
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.message) }

func newLineError(line int, format string, args ...any) error {
	return &lineError{line, fmt.Sprintf(format, args...)}
}

// typeDescriptions says, for each type of field, what the file must have.
var typeDescriptions = map[reflect.Type]string{
	reflect.TypeFor[int]():                     "a whole number",
	reflect.TypeFor[*int]():                    "a whole number",
	reflect.TypeFor[*int64]():                  "a whole number",
	reflect.TypeFor[bool]():                    "true or false",
	reflect.TypeFor[time.Duration]():           "a time with its unit, such as 30s",
	reflect.TypeFor[[]string]():                "a list, such as [A, B]",
	reflect.TypeFor[[]Case]():                  "a list of cases",
	reflect.TypeFor[[]Source]():                "a list of entries with spec, paths and commit",
	reflect.TypeFor[map[string]Expression]():   "a mapping from constants to values, such as {N: 3}",
	reflect.TypeFor[map[string][]Expression](): "a mapping from constants to lists of values, such as {N: [2, 3]}",
	reflect.TypeFor[textList]():                "an expression, or a list of them",
}

// decodeFields decodes the mapping node, which subject describes, into target. It rejects unknown fields and fractions,
// and words its errors in terms of the file.
func decodeFields[T any](node *yaml.Node, subject string, target *T) error {
	if node.Kind != yaml.MappingNode {
		return newLineError(node.Line, "%s must be a mapping from field names to values", subject)
	}
	var values map[string]yaml.Node
	if err := node.Decode(&values); err != nil {
		if typeError, ok := errors.AsType[*yaml.TypeError](err); ok && strings.Contains(typeError.Errors[0], "already defined") {
			return errors.New(typeError.Errors[0])
		}
		return newLineError(node.Line, "%s has an invalid field name or merge key", subject)
	}
	fieldTypes := listFieldTypes(reflect.TypeFor[T]())
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := values[name]
		if fieldTypes[name] == nil {
			message := source.AppendSuggestion(fmt.Sprintf("%s has no field %q", subject, name), name, slices.Sorted(maps.Keys(fieldTypes)))
			return newLineError(value.Line, "%s", message)
		}
		if err := checkField(name, &value, fieldTypes[name]); err != nil {
			return err
		}
	}
	return node.Decode(target)
}

func listFieldTypes(structType reflect.Type) map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for field := range structType.Fields() {
		switch name, options, _ := strings.Cut(field.Tag.Get("yaml"), ","); {
		case options == "inline":
			maps.Copy(types, listFieldTypes(field.Type))
		case name != "":
			types[name] = field.Type
		}
	}
	return types
}

func checkField(name string, value *yaml.Node, fieldType reflect.Type) error {
	description, isListed := typeDescriptions[fieldType]
	if !isListed {
		description = "a single value"
	}
	err := value.Decode(reflect.New(fieldType).Interface())
	if _, isTypeError := errors.AsType[*yaml.TypeError](err); err != nil && !isTypeError {
		return err
	}
	var number float64
	isFraction := value.ShortTag() == "!!float" && value.Decode(&number) == nil && number != math.Trunc(number)
	if err != nil || isFraction && description == typeDescriptions[reflect.TypeFor[int]()] {
		return newLineError(value.Line, "%s must be %s", name, description)
	}
	return nil
}

// Expression is TLA+. In the file it is text, a YAML Boolean or number, or a list, which stands for a set.
type Expression string

// UnmarshalYAML implements yaml.Unmarshaler.
func (e *Expression) UnmarshalYAML(node *yaml.Node) error {
	text, err := formatExpression(node, 0)
	*e = Expression(text)
	return err
}

func formatExpression(node *yaml.Node, nesting int) (string, error) {
	elements := node.Content
	switch {
	case nesting > maxSetNesting:
		return "", newLineError(node.Line, "a value may have at most %d levels of lists", maxSetNesting)
	case node.Kind == yaml.AliasNode:
		return formatExpression(node.Alias, nesting)
	case node.ShortTag() == "!!bool":
		return strings.ToUpper(node.Value), nil
	case node.Kind == yaml.ScalarNode:
		return node.Value, nil
	case node.Kind == yaml.MappingNode: // YAML reads {1, 2} as keys without values
		elements = nil
		for pair := range slices.Chunk(node.Content, 2) {
			if pair[1].ShortTag() != "!!null" {
				return "", newLineError(node.Line, "a mapping is not a TLA+ value: write the expression in quotes")
			}
			elements = append(elements, pair[0])
		}
	}
	texts := make([]string, len(elements))
	for i, element := range elements {
		text, err := formatExpression(element, nesting+1)
		if err != nil {
			return "", err
		}
		texts[i] = text
	}
	return "{" + strings.Join(texts, ", ") + "}", nil
}

// textList is a list of strings, which the file may also give as one string.
type textList []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (l *textList) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = textList{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
}

// Requirement says that every item of a coverage report is reached, or that every mutant is caught. In the file it is
// true, false, or a mapping with the exceptions.
type Requirement struct {
	// Except lists the accepted gaps, each as a name, as source text, or as "name: text".
	Except     []string `yaml:"except"`
	isRequired bool
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (r *Requirement) UnmarshalYAML(node *yaml.Node) error {
	if err := node.Decode(&r.isRequired); err == nil {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return newLineError(node.Line, "expected true, false, or a mapping such as {except: [A, B]}")
	}
	type plain Requirement
	r.isRequired = true
	return decodeFields(node, "this requirement", (*plain)(r))
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (c *Case) UnmarshalYAML(node *yaml.Node) error {
	type plain Case
	c.line = node.Line
	return decodeFields(node, "a case", (*plain)(c))
}
