package value

import (
	"math"
	"strconv"
	"strings"
)

// Format writes v as TLA+, the way TLC prints it.
func (s *Store) Format(v Value) string {
	text, _ := s.FormatUpTo(math.MaxInt, v)
	return text
}

// FormatUnquoted is Format, except that it returns the text of a string.
func (s *Store) FormatUnquoted(v Value) string {
	if v.Kind() == KindString {
		return s.Text(v)
	}
	return s.Format(v)
}

// FormatUpTo is Format, truncated to limit bytes and followed by an ellipsis if the text is longer.
func (s *Store) FormatUpTo(limit int, v Value) (text string, complete bool) {
	p := printer{store: s, limit: limit}
	p.writeValue(v)
	if p.Len() > limit {
		return strings.ToValidUTF8(p.String()[:limit], "") + "...", false
	}
	return p.String(), true
}

type printer struct {
	strings.Builder
	store *Store
	limit int
}

func (p *printer) writeValue(v Value) {
	switch v.Kind() {
	case KindNone:
		p.WriteString("?")
	case KindModel:
		p.WriteString(p.store.Text(v))
	case KindBool:
		p.WriteString(strings.ToUpper(strconv.FormatBool(v == True)))
	case KindInt:
		if v.IsSmallInt() {
			p.WriteString(strconv.FormatInt(v.Int(), 10))
		} else {
			p.WriteString(p.store.BigInt(v).String())
		}
	case KindString:
		p.writeQuoted(p.store.Text(v))
	case KindSet:
		p.writeList("{", p.store.Elems(v), ", ", "}")
	case KindFunc:
		p.writeFunction(v)
	case KindLazy:
		p.writeLazySet(p.store.Shape(v))
	}
}

func (p *printer) writeQuoted(text string) {
	const special, escapes = "\"\\\t\n\f\r", `"\tnfr`
	p.WriteByte('"')
	for _, c := range []byte(text) {
		if i := strings.IndexByte(special, c); i >= 0 {
			p.WriteByte('\\')
			c = escapes[i]
		}
		p.WriteByte(c)
	}
	p.WriteByte('"')
}

func (p *printer) writeJoined(open string, count int, separator, end string, item func(int)) {
	p.WriteString(open)
	for i := 0; i < count && p.Len() <= p.limit; i++ {
		if i > 0 {
			p.WriteString(separator)
		}
		item(i)
	}
	p.WriteString(end)
}

func (p *printer) writeList(open string, items []Value, separator, end string) {
	p.writeJoined(open, len(items), separator, end, func(i int) { p.writeValue(items[i]) })
}

func (p *printer) writeFields(names []Value, sign string, values []Value) {
	p.writeJoined("[", len(names), ", ", "]", func(i int) {
		p.WriteString(p.store.Text(names[i]) + sign)
		p.writeValue(values[i])
	})
}

// IsRecord reports whether f is a function whose keys, one or more, can all be written as field names.
func (s *Store) IsRecord(f Value) bool {
	if f.Kind() != KindFunc || s.Kinds(s.Domain(f)) != 1<<KindString {
		return false
	}
	for _, key := range s.Elems(s.Domain(f)) {
		if !IsFieldName(s.Text(key)) {
			return false
		}
	}
	return true
}

// FormatSelector returns the TLA+ syntax that applies a function to key: .field or [key].
func (s *Store) FormatSelector(key Value) string {
	if key.Kind() == KindString && IsFieldName(s.Text(key)) {
		return "." + s.Text(key)
	}
	return "[" + s.Format(key) + "]"
}

// IsFieldName reports whether name can be written after a dot.
func IsFieldName(name string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return strings.ContainsAny(name, letters) && strings.Trim(name, letters+"0123456789_") == ""
}

func (p *printer) writeFunction(f Value) {
	domain, values := p.store.Unpack(f)
	keys := p.store.Elems(domain)
	switch {
	case p.store.IsSeq(f):
		p.writeList("<<", values, ", ", ">>")
	case p.store.IsRecord(f):
		p.writeFields(keys, " |-> ", values)
	default:
		p.writeJoined("(", len(keys), " @@ ", ")", func(i int) { p.writeList("", []Value{keys[i], values[i]}, " :> ", "") })
	}
}

func (p *printer) writeLazySet(shape Shape, parts []Value) {
	switch shape {
	case Records:
		if keys := parts[0]; p.store.Kinds(keys) == 1<<KindString {
			p.writeFields(p.store.Elems(keys), " : ", parts[1:])
		} else {
			p.writeList("(", parts[1:], ` \X `, ")")
		}
	case Filtered:
		p.writeList(`{x \in `, parts[:1], "", " : ...}")
	default:
		form := [...][3]string{
			Naturals: {"Nat"}, Integers: {"Int"}, Strings: {"STRING"}, Range: {"", ".."}, Subsets: {"SUBSET "},
			Functions: {"[", " -> ", "]"}, Sequences: {"Seq(", "", ")"}, Union: {"(", ` \cup `, ")"},
			Intersection: {"(", ` \cap `, ")"}, Difference: {"(", ` \ `, ")"}, Enumerated: {"{", ", ", "}"},
		}[shape]
		p.writeList(form[0], parts, form[1], form[2])
	}
}
