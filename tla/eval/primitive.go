package eval

import (
	"math/big"
	"slices"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// compileStrict compiles an operator that is a function of its operands' values.
func (sc scope) compileStrict(x *ir.Expr) *code {
	c, e, args := sc.newCode(x), sc.Evaluator, sc.compileOperands(x.Args)
	return c.setRun(func() value.Value { return c.applyPrimitive(e.evalItems(args)) })
}

func (p *location) applyPrimitive(args []value.Value) value.Value {
	switch op := p.expr.Op; op {
	case ir.Len:
		return value.Int(p.length(args[0]))
	case ir.Head:
		return p.head(args[0])
	case ir.Tail:
		return p.tail(args[0])
	case ir.Append:
		return p.appendItems(args[0], args[1])
	case ir.Concat:
		return p.concat(args[0], args[1])
	case ir.SubSeq:
		return p.subSeq(args[0], p.asInt(args[1]), p.asInt(args[2]))
	case ir.Native:
		return p.applyNative(args)
	case ir.Negate:
		return p.store.Negate(p.asInt(args[0]))
	case ir.Range:
		low, high := p.asInt(args[0]), p.asInt(args[1])
		p.countItems(int(min(p.store.CountRange(low, high), value.MaxEagerIntervalSize)))
		return p.store.Range(low, high)
	default:
		return p.applyArithmetic(op, p.asInt(args[0]), p.asInt(args[1]))
	}
}

func (p *location) applyNative(args []value.Value) value.Value {
	switch p.expr.Name {
	case "ToString":
		return p.toString(args[0])
	case "ToJson", "ToJsonArray", "ToJsonObject":
		return p.toJSON(args[0])
	case "TLCFP":
		return p.computeFingerprint(args[0])
	case "SVGElemToString":
		return p.makeString(string(p.appendSVG(nil, p.requireSymmetric(args[0]))))
	case "NodeOfRingNetwork":
		return p.computeRingPoint(args)
	case "Permutations":
		return p.permutations(p.canonicalize(p.asSet(args[0])))
	case "Require":
		if args[0] != value.True {
			p.fail("%s", p.store.Text(args[1]))
		}
		return value.True
	case ir.IsIntegerName:
		return value.Bool(args[0].Kind() == value.KindInt)
	case "BitNot":
		return p.flipBits(p.asInt(args[0]))
	case "BitAnd":
		return p.applyBitwise(args, func(a, b int64) int64 { return a & b }, (*big.Int).And)
	case "BitOr":
		return p.applyBitwise(args, func(a, b int64) int64 { return a | b }, (*big.Int).Or)
	case "BitXor":
		return p.applyBitwise(args, func(a, b int64) int64 { return a ^ b }, (*big.Int).Xor)
	}
	p.failUnsupported("%v is not supported", p.expr.Name)
	return value.None
}

// toString implements ToString. An operand written as a range is formatted as low..high, as TLC does.
func (p *location) toString(v value.Value) value.Value {
	if v.Kind() == value.KindSet && v != p.store.Empty() && resolveCalls(p.expr.Args[0]).Op == ir.Range {
		elems := p.store.Elems(v)
		v = p.store.Lazy(value.Range, elems[0], elems[len(elems)-1])
	}
	text, _ := p.store.FormatUpTo(value.MaxMaterializedSize, p.requireSymmetric(v))
	p.limitLength(len(text))
	return p.makeString(text)
}

// maxPermutationsSize is the size of the largest set whose permutations can be materialized.
const maxPermutationsSize = 9

func (p *location) permutations(set value.Value) value.Value {
	elems := p.store.Elems(set)
	if len(elems) > maxPermutationsSize {
		p.failUnsupported("a set of more than %d elements has too many permutations", maxPermutationsSize)
	}
	var all []value.Value
	var extend func(chosen []value.Value)
	extend = func(chosen []value.Value) {
		p.tick()
		if len(chosen) == len(elems) {
			all = append(all, p.store.Func(set, chosen))
		}
		for _, elem := range elems {
			if !slices.Contains(chosen, elem) {
				extend(append(chosen, elem))
			}
		}
	}
	extend(nil)
	return p.store.SortedSet(all)
}
