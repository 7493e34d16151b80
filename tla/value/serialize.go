package value

// A serialized value is a varint with a serialTag in its low bits, followed by its parts. Sets and domains are written
// in their sorted order, which does not depend on handles. So values have equal bytes in two stores exactly if they
// would have equal handles in one.

import (
	"encoding/binary"
	"errors"
	"math/big"
	"slices"
)

// serialTag says what the number after it is.
type serialTag uint8

const (
	smallIntTag serialTag = iota // the integer, in zigzag form
	atomTag                      // the handle of a Boolean, of None, or of a name that was interned before Seal
	textTag                      // the length of the bytes that follow the Kind of another name or of a big integer
	setTag                       // the number of elements that follow
	tupleTag                     // likewise
	functionTag                  // the number of values that follow the domain
	lazyTag                      // the number of operands that follow the Shape

	serialTagBits = 3
)

// ErrNotSerializable says that a value contains a lazy set with a predicate, which is code.
var ErrNotSerializable = errors.New("a state that holds an infinite set of the form {x \\in S : P} cannot be stored on disk")

func appendSerialTag(data []byte, tag serialTag, number uint64) []byte {
	return binary.AppendUvarint(data, number<<serialTagBits|uint64(tag))
}

// Serialize appends the bytes of v to data. Any store with the same ListSealedNames can deserialize them.
func (s *Store) Serialize(data []byte, v Value) (_ []byte, err error) {
	switch kind := v.Kind(); {
	case v.IsSmallInt():
		return appendSerialTag(data, smallIntTag, uint64(v.Int()<<1^v.Int()>>63)), nil
	case kind == KindInt:
		return appendText(data, kind, s.BigInt(v).Text(big.MaxBase)), nil
	case (kind == KindString || kind == KindModel) && v.payload() >= s.names.sealedCount.Load():
		return appendText(data, kind, s.Text(v)), nil
	case kind < KindSet:
		return appendSerialTag(data, atomTag, uint64(v)), nil
	}
	link, items := s.Unpack(v)
	count := uint64(len(items))
	switch {
	case v.Kind() == KindSet:
		data = appendSerialTag(data, setTag, count)
	case s.IsSeq(v):
		data = appendSerialTag(data, tupleTag, count)
	case v.Kind() == KindFunc:
		data, err = s.Serialize(appendSerialTag(data, functionTag, count), link)
	case Shape(link) == Filtered:
		return data, ErrNotSerializable
	default:
		data = append(appendSerialTag(data, lazyTag, count), byte(link))
	}
	for i := 0; i < len(items) && err == nil; i++ {
		data, err = s.Serialize(data, items[i])
	}
	return data, err
}

func appendText(data []byte, kind Kind, text string) []byte {
	return append(append(appendSerialTag(data, textTag, uint64(len(text))), byte(kind)), text...)
}

// ListSealedNames returns the texts that were interned before Seal, in order.
func (s *Store) ListSealedNames() []string {
	s.names.mu.RLock()
	defer s.names.mu.RUnlock()
	return slices.Clip(s.names.texts[:min(s.names.sealedCount.Load(), uint64(len(s.names.texts)))])
}

// Deserializer reads values into a store. It is not safe for concurrent use.
type Deserializer struct {
	store *Store
	data  []byte
	// stack holds the items of the values that are being read.
	stack       []Value
	typedModels map[Value]bool
}

// NewDeserializer returns a Deserializer for s.
func (s *Store) NewDeserializer() *Deserializer {
	return &Deserializer{store: s, typedModels: map[Value]bool{}}
}

// Deserialize returns the value whose bytes, from Serialize, start data.
func (d *Deserializer) Deserialize(data []byte) Value {
	d.data = data
	return d.readValue()
}

func (d *Deserializer) readValue() Value {
	header, size := binary.Uvarint(d.data)
	d.data = d.data[size:]
	number := header >> serialTagBits
	switch serialTag(header % (1 << serialTagBits)) {
	case smallIntTag:
		return Int(int64(number>>1) ^ -int64(number&1))
	case atomTag:
		// The type of a model value is recorded when it is first used, which may be after its name was interned.
		if v := Value(number); v.IsTypedModel() && !d.typedModels[v] {
			d.typedModels[d.store.Model(d.store.Text(v))] = true
		}
		return Value(number)
	case textTag:
		return d.readText(int(number))
	case setTag:
		return d.readNode(KindSet, None, number)
	case tupleTag:
		return d.readNode(KindFunc, d.store.Indices(int(number)), number)
	case functionTag:
		return d.readNode(KindFunc, d.readValue(), number)
	default:
		shape := d.data[0]
		d.data = d.data[1:]
		return d.readNode(KindLazy, Value(shape), number)
	}
}

func (d *Deserializer) readText(length int) Value {
	kind, text := Kind(d.data[0]), string(d.data[1:1+length])
	d.data = d.data[1+length:]
	switch kind {
	case KindString:
		return d.store.String(text)
	case KindModel:
		return d.store.Model(text)
	default:
		n, _ := new(big.Int).SetString(text, big.MaxBase) // Serialize wrote it
		return d.store.FromBigInt(n)
	}
}

func (d *Deserializer) readNode(kind Kind, link Value, itemCount uint64) Value {
	first := len(d.stack)
	for range itemCount {
		item := d.readValue()
		d.stack = append(d.stack, item)
	}
	v := d.store.intern(kind, link, d.stack[first:])
	d.stack = d.stack[:first]
	return v
}
