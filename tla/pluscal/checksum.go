package pluscal

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"bmc/tla/source"
)

// computeChecksum returns the CRC-32 of text, as the reference translator writes it.
func computeChecksum(text string) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(text))), 16)
}

// computeTranslationChecksum returns the chksum(tla) of the lines of a translation.
func computeTranslationChecksum(text string) string {
	return computeChecksum(strings.NewReplacer("\n", "", "\r", "").Replace(text))
}

// fairChecksum is the chksum(pcal) of every `--fair algorithm`: the checksum of the word "fair".
const fairChecksum = "7c28162a"

// computeChecksum returns the reference translator's chksum(pcal) of a lowered algorithm: the checksum of a printed
// form of its syntax tree. Every space in the layouts below is part of that form.
func (a *algorithm) computeChecksum() string {
	if a.isFair {
		return fairChecksum
	}
	p := &treePrinter{}
	procedures := p.newListField(a.procedures, p.printProcedure)
	if a.isMultiprocess() {
		p.print("[type    |-> \"multiprocess\", \n name  |-> \"%\", \n decls |-> %,\n defs  |-> %,\n prcds |-> %,\n procs |-> %]",
			p.newTextField(a.name), p.newVariablesField(a.variables), p.newExprField(a.definitions), procedures, p.newListField(a.processes, p.printProcess))
	} else {
		p.print("[type     |-> \"uniprocess\", \n name  |-> \"%\", \n decls  |-> %,\n defs   |-> %,\n prcds  |-> %,\n body  |-> %]",
			p.newTextField(a.name), p.newVariablesField(a.variables), p.newExprField(a.definitions), procedures, p.newBlocksField(a.processes[0].body.blocks))
	}
	return computeChecksum(p.output.String())
}

// treePrinter writes a syntax tree as the reference translator does.
type treePrinter struct {
	output  bytes.Buffer
	indent  int
	routine string // the name of the procedure being printed
}

// field prints one field of a layout.
type field func()

func (p *treePrinter) write(text string) {
	p.output.WriteString(text)
	requireSizeLimit(p.output.Len(), source.Span{})
}

// print writes layout with each % replaced by a field. A line break is followed by the current indentation. That of a
// field grows by the width of the text between the line break and the field.
func (p *treePrinter) print(layout string, fields ...field) {
	for _, printField := range fields {
		part, rest, _ := strings.Cut(layout, "%")
		p.writeIndented(part)
		width := len(part) - strings.LastIndexByte(part, '\n') - 1
		p.indent += width
		printField()
		p.indent -= width
		layout = rest
	}
	p.writeIndented(layout)
}

func (p *treePrinter) writeIndented(text string) {
	for line := range strings.Lines(text) {
		p.write(line)
		if strings.HasSuffix(line, "\n") {
			p.write(strings.Repeat(" ", p.indent))
		}
	}
}

func (p *treePrinter) newTextField(text string) field { return func() { p.write(text) } }

func (p *treePrinter) newSequenceField[T any](open, closing string, items []T, printItem func(T)) field {
	return func() {
		p.print(open+"%"+closing, func() {
			for i, item := range items {
				if i > 0 {
					p.print(", \n")
				}
				printItem(item)
			}
		})
	}
}

func (p *treePrinter) newListField[T any](items []T, printItem func(T)) field {
	return p.newSequenceField("<<", ">>", items, printItem)
}

func (p *treePrinter) newNamesField(names []string) field {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = `"` + name + `"`
	}
	return p.newTextField("<<" + strings.Join(quoted, ", ") + ">>")
}

func (p *treePrinter) newRelationField(v *variable) field {
	if v.isSet {
		return p.newTextField(`"\\in"`)
	}
	return p.newTextField(`"="`)
}

func (p *treePrinter) newExprField(x expr) field { return func() { p.printExpr(x) } }

func (p *treePrinter) printExpr(x expr) {
	p.write("<< ")
	for i, t := range x {
		if i > 0 {
			p.write(strings.Repeat("\n", t.line-x[i-1].line))
			p.write(", ")
		}
		switch {
		case t.text[0] == '"':
			p.write(`"\"", ` + t.text + `, "\""`)
		case t.text == `/\` || t.text == `\/`:
			p.write(fmt.Sprintf(`"(col%d) %s"`, t.column, strings.Replace(t.text, `\`, `\\`, 1)))
		case t.text[0] == '\\':
			p.write(`"\` + t.text + `"`)
		default:
			p.write(`"` + t.text + `"`)
		}
	}
	p.write(" >>")
}

func (p *treePrinter) newVariablesField(variables []*variable) field {
	return p.newListField(variables, func(v *variable) {
		p.print(`[var |-> "%", eqOrIn |-> %, val |-> %]`, p.newTextField(v.name), p.newRelationField(v), p.newExprField(v.value))
	})
}

func (p *treePrinter) newAttributesField(r *routine) field {
	return func() {
		p.print("minusLabels |-> %, plusLabels |->%, proceduresCalled |->%,", p.newNamesField(r.minusLabels), p.newNamesField(r.plusLabels), p.newNamesField(r.callees))
	}
}

func (p *treePrinter) printProcedure(r *routine) {
	p.routine = r.name
	p.print("[name   |-> \"%\", \n%\n params |-> %,\n decls  |-> %,\n body   |-> %]",
		p.newTextField(r.name), p.newAttributesField(r), p.newVariablesField(r.params), p.newVariablesField(r.variables), p.newBlocksField(r.body.blocks))
}

func (p *treePrinter) printProcess(r *routine) {
	p.print("[name   |-> \"%\",\n fairness |-> \"%\", %\n eqOrIn |-> %,\n id     |-> %,\n decls  |-> %,\n body   |-> %]",
		p.newTextField(r.name), p.newTextField(string(r.fairness)), p.newAttributesField(r), p.newRelationField(r.id), p.newExprField(r.id.value),
		p.newVariablesField(r.variables), p.newBlocksField(r.body.blocks))
}

func (p *treePrinter) newBlocksField(blocks []*block) field {
	return p.newListField(blocks, func(b *block) {
		p.print("[label |-> \"%\",\n stmts |-> %]", p.newTextField(b.label), p.newStmtsField(b.stmts))
	})
}

func (p *treePrinter) newStmtsField(stmts []*stmt) field { return p.newListField(stmts, p.printStmt) }

func (p *treePrinter) printAssignment(a assignment) {
	p.print("[lhs |-> [var |-> \"%\", sub |-> %],\n rhs |-> %]", p.newTextField(a.name), p.newExprField(a.selectors), p.newExprField(a.value))
}

func (p *treePrinter) printStmt(s *stmt) {
	callee, args := p.newTextField(s.callee), p.newListField(s.args, p.printExpr)
	switch s.kind {
	case assignStmt:
		p.print("[type |-> \"assignment\",\n ass  |-> %]", p.newListField(s.assignments, p.printAssignment))
	case awaitStmt:
		p.print("[type |-> \"when\", \n exp |-> %]", p.newExprField(s.expr))
	case printStmt:
		p.print("[type |-> \"print\", \n exp |-> %]", p.newExprField(s.expr))
	case assertStmt:
		p.print("[type |-> \"assert\", \n exp |-> %]", p.newExprField(s.expr))
	case skipStmt:
		p.print(`[type |-> "skip"]`)
	case gotoStmt:
		p.print(`[type |-> "goto",  to |-> "%"]`, p.newTextField(s.target))
	case returnStmt:
		p.print(`[type |-> "return", from |-> "%"]`, p.newTextField(p.routine))
	case callStmt:
		p.print("[type     |-> \"call\",\n returnTo |-> \"\",\n to       |-> \"%\",\n args     |-> %]", callee, args)
	case callReturnStmt:
		p.print("[type     |-> \"callReturn\",\n from     |-> \"%\",\n to       |-> \"%\",\nargs     |-> %", p.newTextField(p.routine), callee, p.newClosingField(args))
	case callGotoStmt:
		p.print("[type     |-> \"callGoto\",\n after    |-> \"%\",\n to       |-> \"%\",\nargs     |-> %", p.newTextField(s.target), callee, p.newClosingField(args))
	default:
		p.printCompoundStmt(s)
	}
}

// newClosingField appends a bracket and a line break to the last field of a record, at the indentation of that field.
func (p *treePrinter) newClosingField(last field) field { return func() { p.print("%]\n", last) } }

func (p *treePrinter) printCompoundStmt(s *stmt) {
	first := s.branches[0]
	switch {
	case s.kind == whileStmt:
		p.print("[type    |-> \"while\", \n test    |-> %,\n labDo   |-> %,\n unlabDo |-> %]", p.newExprField(s.expr), p.newBlocksField(first.blocks), p.newStmtsField(first.stmts))
	case s.kind == withStmt:
		p.print("[type   |-> \"with\", \n var    |-> \"%\",\n eqOrIn |-> %,\n exp    |-> %,\n do     |-> %]",
			p.newTextField(s.binding.name), p.newRelationField(&s.binding), p.newExprField(s.binding.value), p.newStmtsField(first.stmts))
	case s.kind == ifStmt && s.hasLabels:
		second := s.branches[1]
		p.print("[type      |-> \"labelIf\",\n test      |-> %,\n unlabThen |-> %,\n labThen   |-> %,\n unlabElse |-> %,\n labElse   |-> %]\n",
			p.newExprField(s.expr), p.newStmtsField(first.stmts), p.newBlocksField(first.blocks), p.newStmtsField(second.stmts), p.newBlocksField(second.blocks))
	case s.kind == ifStmt:
		p.print("[type    |-> \"if\", \n test    |-> %,\n then |-> %,\n else |-> %]", p.newExprField(s.expr), p.newStmtsField(first.stmts), p.newStmtsField(s.branches[1].stmts))
	case s.hasLabels:
		p.print("[type    |-> \"labelEither\",\n clauses |-> %]\n", p.newListField(s.branches, func(b *branch) {
			p.print("[unlabOr |-> %,\n labOr   |-> %]\n", p.newStmtsField(b.stmts), p.newBlocksField(b.blocks))
		}))
	default:
		p.print("[type |-> \"either\", \n ors  |-> %]", p.newSequenceField("<< ", " >>", s.branches, func(b *branch) { p.newStmtsField(b.stmts)() }))
	}
}
