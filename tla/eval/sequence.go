package eval

import (
	"unicode/utf8"

	"bmc/tla/ir"
	"bmc/tla/value"
)

func (p *location) length(s value.Value) int64 {
	if s.Kind() == value.KindString {
		return int64(utf8.RuneCountInString(p.getText(s)))
	}
	return int64(len(p.asSeq(s)))
}

func (p *location) head(s value.Value) value.Value {
	items := p.asSeq(s)
	if len(items) == 0 {
		p.fail("Head of the empty sequence")
	}
	return items[0]
}

func (p *location) tail(s value.Value) value.Value {
	length := p.length(s)
	if length == 0 {
		p.fail("Tail of the empty sequence")
	}
	return p.subSeq(s, value.Int(2), value.Int(length))
}

func (p *location) subSeq(s, first, last value.Value) value.Value {
	length := p.length(s)
	if p.store.CompareInts(first, last) > 0 {
		first, last = value.Int(1), value.Int(0)
	}
	from, to := first.Int(), last.Int()
	if !first.IsSmallInt() || !last.IsSmallInt() || from < 1 || to > length {
		p.fail("SubSeq from %v to %v is outside the domain 1..%d of %v", first, last, length, s)
	}
	p.countItems(int(length))
	if s.Kind() == value.KindString {
		return p.makeString(string([]rune(p.getText(s))[from-1 : to]))
	}
	return p.store.Tuple(p.store.Values(s)[from-1 : to])
}

func (p *location) concat(s, t value.Value) value.Value {
	if s.Kind() != value.KindString {
		return p.appendItems(s, p.asSeq(t)...)
	}
	if t.Kind() != value.KindString {
		p.failExpected("a string", t)
	}
	text := p.getText(s) + p.getText(t)
	p.limitLength(len(text))
	return p.makeString(text)
}

func (p *location) appendItems(s value.Value, more ...value.Value) value.Value {
	items := p.asSeq(s)
	p.limitLength(len(items) + len(more))
	var buffer [32]value.Value
	return p.store.Tuple(append(append(buffer[:0], items...), more...))
}

func (p *location) limitLength(n int) {
	if n > value.MaxMaterializedSize {
		p.failUnsupported("this sequence has more than %d items", value.MaxMaterializedSize)
	}
	p.countItems(n)
}

func (sc scope) compileSelectSeq(x *ir.Expr) *code {
	e, seq := sc.Evaluator, sc.compile(x.Args[0])
	test, params := sc.compileOperatorArgument(x.Args[1])
	return sc.newCode(x).setRun(func() value.Value {
		items, base := seq.asSeq(seq.get()), len(e.stack)
		for _, item := range items {
			seq.tick()
			*params[0] = item
			if test.getBool() {
				e.push(item)
			}
		}
		return e.store.Tuple(e.pop(base))
	})
}

// compileFold compiles a fold over a set or a sequence.
func (sc scope) compileFold(x *ir.Expr) *code {
	op, params := sc.compileOperatorArgument(x.Args[0])
	start, source := sc.compile(x.Args[1]), sc.compile(x.Args[2])
	isKSubset := sc.isKSubset(x.Args[2])
	element, accumulated := params[0], params[1]
	if x.Op == ir.FoldSeq {
		element, accumulated = accumulated, element
	}
	combine := func(item, result value.Value) value.Value {
		op.tick()
		*element, *accumulated = item, result
		return op.requireSizeLimit(op.get())
	}
	return sc.newCode(x).setRun(func() value.Value {
		result, collection := start.get(), source.get()
		var items []value.Value
		if x.Op == ir.FoldSeq {
			items = source.asSeq(collection)
		} else {
			source.requireFinite(source.asSet(collection))
			collection = source.canonicalize(collection)
			source.requireSortable(collection)
			items = source.listInOrder(collection, isKSubset)
			if source.isPermuted(collection) {
				source.requireOrderIndependent(collection, result, combine)
			}
		}
		for _, item := range items {
			result = combine(item, result)
		}
		return result
	})
}
