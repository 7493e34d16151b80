package eval

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"bmc/internal/lazyregexp"
	"bmc/tla/host"
	"bmc/tla/jsonvalue"
	"bmc/tla/value"
)

const (
	replaceFlags = os.O_CREATE | os.O_TRUNC
	appendFlags  = os.O_CREATE | os.O_APPEND
)

// openFlags maps the names of Java's StandardOpenOption to the flags of os.OpenFile.
var openFlags = map[string]int{
	"WRITE": 0, "APPEND": os.O_APPEND, "CREATE": os.O_CREATE, "CREATE_NEW": os.O_CREATE | os.O_EXCL,
	"TRUNCATE_EXISTING": os.O_TRUNC, "SYNC": os.O_SYNC, "DSYNC": os.O_SYNC, "SPARSE": 0,
}

// applyExternal applies an operator that writes a file or runs a command.
func (p *location) applyExternal(args []value.Value) value.Value {
	switch p.expr.Name {
	case "CSVRecords":
		return value.Int(int64(len(p.readLines(args[0]))))
	case "CSVWrite":
		return p.writeFile(args[2], p.expandTemplate(p.getString(args[0]), p.formatAll(p.asSeq(args[1])))+"\n", appendFlags)
	case "CSVWriteRecord":
		return p.writeFile(args[3], p.formatCSVRecord(args[0], p.getString(args[1]), args[2] == value.True), appendFlags)
	case "JsonSerialize":
		if args[1].Kind() != value.KindFunc {
			p.failExpected("a sequence or a record", args[1])
		}
		return p.writeFile(args[0], p.formatJSON(args[1]), replaceFlags)
	case "ndJsonSerialize":
		return p.writeFile(args[0], p.formatJSONLines(args[1]), replaceFlags)
	case "Serialize":
		return p.serialize(args[0], args[1], args[2])
	}
	return p.runCommand(args)
}

// rejectPermissionError ends the check at a denied write or command, so that the spec cannot mistake it for a failed one.
func (p *location) rejectPermissionError(err error) {
	if _, isDenied := errors.AsType[*host.PermissionError](err); isDenied {
		p.failUnsupported("%v", err)
	}
}

func (p *location) checkHostError(err error) {
	p.rejectPermissionError(err)
	if err != nil {
		p.poll() // a canceled command is not an error in the spec
		p.fail("%v failed: %v", p.expr.Name, err)
	}
}

func (p *location) writeFile(path value.Value, content string, flags int) value.Value {
	p.checkHostError(p.model.Host.WriteFile(p.getString(path), []byte(content), flags))
	return value.True
}

func (p *location) serialize(payload, path, options value.Value) value.Value {
	names, flags := p.getStrings(p.getField(options, "openOptions")), 0
	for _, name := range names {
		flag, isKnown := openFlags[name]
		if !isKnown {
			p.failUnsupported("Serialize does not support the open option %q", name)
		}
		flags |= flag
	}
	if len(names) == 0 {
		flags = replaceFlags
	}
	if p.getString(p.getField(options, "format")) == "NDJSON" {
		p.requireFormat(options, "NDJSON")
		return p.writeFile(path, p.formatJSONLines(payload), flags)
	}
	p.requireFormat(options, "TXT")
	return p.describeTransfer("", p.model.Host.WriteFile(p.getString(path), []byte(p.getString(payload)), flags))
}

// runCommand implements IOExec and its variants, which add an environment before the command and parameters after it.
func (p *location) runCommand(args []value.Value) value.Value {
	var environment []string
	if strings.HasPrefix(p.expr.Name, "IOEnv") {
		names, values := p.unpackRecord(args[0])
		for i, name := range names {
			environment = append(environment, name+"="+p.store.FormatUnquoted(values[i]))
		}
		args = args[1:]
	}
	command := p.getStrings(args[0])
	if len(command) == 0 {
		p.fail("the command of %v is empty", p.expr.Name)
	}
	if len(args) > 1 {
		for i, word := range command {
			command[i] = p.expandTemplate(word, p.getStrings(args[1]))
		}
	}
	result, err := p.model.Host.RunCommand(p.ctx, command, environment)
	p.checkHostError(err)
	return p.describeExit(result.ExitCode, result.Stdout, result.Stderr)
}

func (p *location) unpackRecord(record value.Value) (names []string, values []value.Value) {
	if record.Kind() != value.KindFunc {
		p.failNotFunction(record)
	}
	domain, values := p.store.Unpack(record)
	return p.getStrings(p.store.Tuple(p.store.Elems(domain))), values
}

func (p *location) formatAll(values []value.Value) (texts []string) {
	for _, v := range values {
		texts = append(texts, p.store.Format(p.canonicalize(v)))
	}
	return texts
}

func (p *location) formatCSVRecord(record value.Value, delimiter string, hasHeader bool) string {
	names, values := p.unpackRecord(record)
	line := strings.Join(p.formatAll(values), delimiter) + "\n"
	if hasHeader {
		return strings.Join(names, delimiter) + "\n" + line
	}
	return line
}

// conversionPattern matches a conversion of Java's String.format: its argument number, its width and its letter.
var conversionPattern = lazyregexp.New(`%(?:([1-9]\d{0,3})\$)?(-?[1-9]\d{0,3})?(.?)`)

// expandTemplate is Java's String.format for arguments that are strings.
func (p *location) expandTemplate(template string, args []string) string {
	sequentialCount := 0
	return conversionPattern().ReplaceAllStringFunc(template, func(conversion string) string {
		parts := conversionPattern().FindStringSubmatch(conversion)
		switch parts[3] {
		case "%":
			return "%"
		case "n":
			return "\n"
		}
		number, err := strconv.Atoi(parts[1])
		if err != nil {
			sequentialCount++
			number = sequentialCount
		}
		if parts[3] != "s" || number > len(args) {
			p.fail("cannot expand %q in the template %q with %d arguments", conversion, template, len(args))
		}
		return fmt.Sprintf("%"+parts[2]+"s", args[number-1])
	})
}

func (p *location) formatJSON(v value.Value) string {
	return string(jsonvalue.Append(nil, p.store, p.requireSizeLimit(p.requireSymmetric(p.canonicalize(v)))))
}

func (p *location) formatJSONLines(sequence value.Value) string {
	var text strings.Builder
	for _, item := range p.asSeq(sequence) {
		text.WriteString(p.formatJSON(item) + "\n")
	}
	return text.String()
}
