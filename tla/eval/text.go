package eval

import (
	"hash/crc32"
	"math"
	"strings"

	"bmc/tla/ir"
	"bmc/tla/jsonvalue"
	"bmc/tla/value"
)

// This file holds the native operators that render a value: as JSON, as SVG or as a hash.

// toJSON implements ToJson, ToJsonArray and ToJsonObject.
func (p *location) toJSON(v value.Value) value.Value {
	v = p.canonicalize(v)
	text := p.formatJSON(v)
	switch name := p.expr.Name; {
	case name == "ToJsonObject" && p.store.IsSeq(v) && resolveCalls(p.expr.Args[0]).Op != ir.Function: // TLC holds it as a tuple
		items := p.store.Values(v)
		indices := p.store.Elems(p.canonicalize(p.store.Interval(0, int64(len(items))-1)))
		text = string(jsonvalue.AppendObject(nil, p.store, indices, items))
	case name == "ToJsonObject" && v.Kind() != value.KindFunc, name == "ToJsonArray" && v.Kind() < value.KindSet:
		p.fail("%v cannot convert %v", name, v)
	}
	p.limitLength(len(text))
	return p.makeString(text)
}

// computeFingerprint implements TLCFP. Equal values have equal results, which are not those of TLC.
func (p *location) computeFingerprint(v value.Value) value.Value {
	text := p.store.Format(p.requireSizeLimit(p.requireSymmetric(p.canonicalize(v))))
	return value.Int(int64(crc32.ChecksumIEEE([]byte(text)) >> 1))
}

var svgTextEscaper = strings.NewReplacer("<<", "&lt;&lt;", ">>", "&gt;&gt;")

// appendSVG appends an element of the module SVG. As in TLC, the element's text may contain markup.
func (p *location) appendSVG(text []byte, element value.Value) []byte {
	p.limitLength(len(text))
	tag := p.getString(p.getField(element, "name"))
	text = append(text, "<"+tag...)
	names, values := p.unpackRecord(p.getField(element, "attrs"))
	for i, name := range names {
		text = append(text, " "+strings.ReplaceAll(name, "_", "-")+"='"+p.getString(values[i])+"'"...)
	}
	text = append(text, ">"+svgTextEscaper.Replace(p.getString(p.getField(element, "innerText")))...)
	children := p.getField(element, "children")
	if children.Kind() != value.KindFunc {
		p.failNotFunction(children)
	}
	for _, child := range p.store.Values(children) {
		text = p.appendSVG(text, child)
	}
	return append(text, "</"+tag+">"...)
}

// computeRingPoint implements NodeOfRingNetwork(centerX, centerY, radius, index, count).
func (p *location) computeRingPoint(args []value.Value) value.Value {
	var numbers [5]float64
	for i, arg := range args {
		if !arg.IsSmallInt() || max(arg.Int(), -arg.Int()) > math.MaxInt32 {
			p.failExpected("a 32-bit integer", arg)
		}
		numbers[i] = float64(arg.Int())
	}
	if numbers[4] == 0 {
		p.fail("a ring of 0 nodes has no points")
	}
	sine, cosine := math.Sincos(2 * math.Pi / numbers[4] * numbers[3])
	// The conversions prevent a fused multiply-add, whose rounding depends on the processor.
	x, y := numbers[0]+float64(numbers[2]*cosine), numbers[1]+float64(numbers[2]*sine)
	return p.makeRecord(recordFields{"x": value.Int(int64(x)), "y": value.Int(int64(y))})
}
