package eval

import (
	"errors"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"bmc/tla/ir"
	"bmc/tla/jsonvalue"
	"bmc/tla/value"
)

// compileInput compiles an operator whose result depends on its operands and on the machine, and stays the same during a
// search.
func (sc scope) compileInput(x *ir.Expr) *code {
	c, e, args := sc.newCode(x), sc.Evaluator, sc.compileOperands(x.Args)
	return c.setRun(func() value.Value { return c.readInput(e.evalItems(args)) })
}

func (p *location) readInput(args []value.Value) value.Value {
	switch p.expr.Name {
	case "IOEnv":
		return p.readEnvironment()
	case "JavaTime":
		return value.Int(p.model.Host.StartTime.Unix())
	case "TLCModelValue":
		return p.store.Model(p.getString(args[0]))
	case "ndJsonDeserialize":
		return p.store.Tuple(p.readJSON(args[0]))
	case "JsonDeserialize":
		documents := p.readJSON(args[0])
		if len(documents) != 1 {
			p.fail("expected one JSON document in %v, but it has %d", args[0], len(documents))
		}
		return documents[0]
	case "CSVRead":
		return p.readCSV(p.getStrings(args[0]), p.getString(args[1]), args[2])
	case "Deserialize":
		p.requireFormat(args[1], "TXT")
		content, err := p.model.Host.ReadFile(p.getString(args[0]))
		return p.describeTransfer(string(content), err)
	}
	return p.lookupParameter(args[0])
}

func (p *location) getString(v value.Value) string {
	if v.Kind() != value.KindString {
		p.failExpected("a string", v)
	}
	return p.getText(v)
}

func (p *location) getStrings(sequence value.Value) (texts []string) {
	for _, item := range p.asSeq(sequence) {
		texts = append(texts, p.getString(item))
	}
	return texts
}

func (p *location) getField(record value.Value, name string) value.Value {
	if record.Kind() != value.KindFunc {
		p.failNotFunction(record)
	}
	v, isDefined := p.store.Apply(record, p.store.String(name))
	if !isDefined {
		p.failOutsideDomain(p.store.String(name), record)
	}
	return v
}

func (p *location) readEnvironment() value.Value {
	fields := recordFields{}
	for _, entry := range os.Environ() {
		name, text, _ := strings.Cut(entry, "=")
		fields[name] = p.store.String(text)
	}
	return p.makeRecord(fields)
}

func (p *location) readJSON(path value.Value) []value.Value {
	content, err := p.model.Host.ReadFile(p.getString(path))
	p.checkHostError(err)
	documents, err := jsonvalue.Parse(p.store, content)
	if err != nil {
		p.fail("cannot read %v as JSON: %v", path, err)
	}
	return documents
}

// readLines returns the lines of a file, or none if it does not exist.
func (p *location) readLines(path value.Value) (lines []string) {
	content, err := p.model.Host.ReadFile(p.getString(path))
	if !errors.Is(err, fs.ErrNotExist) {
		p.checkHostError(err)
	}
	for line := range strings.Lines(string(content)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// readCSV returns a record for each line. As in TLC, delimiter is a regular expression and fields cannot be quoted.
func (p *location) readCSV(columns []string, delimiter string, path value.Value) value.Value {
	pattern, err := regexp.Compile(delimiter)
	if err != nil {
		p.fail("the delimiter of CSVRead is not a regular expression: %v", err)
	}
	var records []value.Value
	for i, line := range p.readLines(path) {
		p.tick()
		texts, fields := pattern.Split(line, -1), recordFields{}
		if len(texts) < len(columns) {
			p.fail("expected %d fields in line %d of %v, but it has %d", len(columns), i+1, path, len(texts))
		}
		for column, name := range columns {
			fields[name] = p.store.String(texts[column])
		}
		records = append(records, p.makeRecord(fields))
	}
	return p.store.Tuple(records)
}

// requireFormat fails unless the options of Serialize or Deserialize select format and UTF-8.
func (p *location) requireFormat(options value.Value, format string) {
	if actual := p.getField(options, "format"); p.getString(actual) != format {
		p.failUnsupported("%v does not support the format %v", p.expr.Name, actual)
	}
	if charset := p.getField(options, "charset"); !strings.EqualFold(p.getString(charset), "UTF-8") {
		p.failUnsupported("%v does not support the charset %v", p.expr.Name, charset)
	}
}

// describeTransfer returns the result of Serialize or Deserialize, which report an error of the file system to the spec.
func (p *location) describeTransfer(output string, err error) value.Value {
	p.rejectPermissionError(err)
	if err != nil {
		return p.describeExit(1, "", err.Error())
	}
	return p.describeExit(0, output, "")
}

func (p *location) describeExit(code int, stdout, stderr string) value.Value {
	return p.makeRecord(recordFields{"exitValue": value.Int(int64(code)), "stdout": p.store.String(stdout), "stderr": p.store.String(stderr)})
}
