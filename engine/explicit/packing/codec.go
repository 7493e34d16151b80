package packing

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/maphash"

	"bmc/engine/explicit/partition"
	"bmc/internal/wordhash"
	"bmc/tla/eval"
	"bmc/tla/value"
)

const (
	wordBytes   = 8
	lengthBytes = partition.LengthBits / 8
	// Each cache has cacheSize entries, for values of at most maxCachedBytes.
	cacheSize, maxCachedBytes = 1 << 11, 256
)

var errStateTooLarge = errors.New("a state is too large to be stored on disk")

// Codec is the explicit.StateCodec of a Packer's states. An encoding holds its number of words, then the length and the
// bytes of each value, and then zeros. It is not safe for concurrent use.
//
// Most variables take few values, and a step changes few variables, so both directions have a direct-mapped cache.
type Codec struct {
	packer       *Packer
	store        *value.Store
	deserializer *value.Deserializer
	// maxGrowth is the number of bytes by which the store may grow beyond baseBytes, which is zero before the first
	// call of IsExhausted.
	maxGrowth, baseBytes int64

	state             eval.State
	data, serialized  []byte
	byHandle, byBytes [cacheSize]cachedValue
	seed              maphash.Seed
}

type cachedValue struct {
	handle     value.Value
	serialized []byte // empty in an unused entry
}

// NewCodec returns a codec for states whose values are in store. It is exhausted once store has grown by maxGrowth bytes.
func (p *Packer) NewCodec(store *value.Store, maxGrowth int64) *Codec {
	return &Codec{
		packer: p, store: store, deserializer: store.NewDeserializer(), maxGrowth: maxGrowth,
		state: make(eval.State, p.variableCount), seed: maphash.MakeSeed(),
	}
}

// IsExhausted implements explicit.StateCodec. What the first batch has added is not counted: a new store would need the
// model's constants again.
func (c *Codec) IsExhausted() bool {
	if c.baseBytes == 0 {
		c.baseBytes = c.store.Bytes()
	}
	return c.store.Bytes()-c.baseBytes > c.maxGrowth
}

// EncodeKey implements explicit.StateCodec, for a key that is a packed state followed by words that hold no handle.
func (c *Codec) EncodeKey(buffer, key []uint64) ([]uint64, error) {
	buffer, err := c.EncodeState(buffer, key)
	if err != nil {
		return nil, err
	}
	return setLength(append(buffer, key[c.packer.Width():]...))
}

// setLength writes the number of words into an encoding.
func setLength(encoding []uint64) ([]uint64, error) {
	if len(encoding) >= 1<<partition.LengthBits {
		return nil, errStateTooLarge
	}
	encoding[0] = encoding[0]>>partition.LengthBits<<partition.LengthBits | uint64(len(encoding))
	return encoding, nil
}

// EncodeState implements explicit.StateCodec.
func (c *Codec) EncodeState(buffer, state []uint64) ([]uint64, error) {
	if err := c.packer.Err(); err != nil {
		return nil, err
	}
	c.packer.Unpack(c.state, state)
	data := append(c.data[:0], make([]byte, lengthBytes)...)
	for _, v := range c.state {
		serialized, err := c.serializeValue(v)
		if err != nil {
			return nil, err
		}
		data = append(binary.AppendUvarint(data, uint64(len(serialized))), serialized...)
	}
	c.data = append(data, make([]byte, wordBytes-1)...)
	buffer = buffer[:0]
	for offset := 0; offset < len(data); offset += wordBytes {
		buffer = append(buffer, binary.LittleEndian.Uint64(c.data[offset:]))
	}
	return setLength(buffer)
}

// serializeValue returns the bytes of v, which are valid until the next call.
func (c *Codec) serializeValue(v value.Value) (_ []byte, err error) {
	entry := &c.byHandle[wordhash.Mix(0, v)%cacheSize]
	if entry.handle == v && len(entry.serialized) > 0 {
		return entry.serialized, nil
	}
	c.serialized, err = c.store.Serialize(c.serialized[:0], v)
	if err == nil {
		entry.set(v, c.serialized)
	}
	return c.serialized, err
}

func (e *cachedValue) set(handle value.Value, serialized []byte) {
	if len(serialized) <= maxCachedBytes {
		e.handle, e.serialized = handle, append(e.serialized[:0], serialized...)
	}
}

// DecodeState implements explicit.StateCodec.
func (c *Codec) DecodeState(state, encoding []uint64) error {
	c.decodeValues(c.state, encoding)
	c.packer.Pack(state, c.state)
	return c.packer.Err()
}

// DecodeTrace returns the states of a sequence of encodings.
func (c *Codec) DecodeTrace(trace [][]uint64) (states []eval.State) {
	for _, encoding := range trace {
		state := make(eval.State, len(c.state))
		c.decodeValues(state, encoding)
		states = append(states, state)
	}
	return states
}

func (c *Codec) decodeValues(values []value.Value, encoding []uint64) {
	c.data = c.data[:0]
	for _, word := range encoding {
		c.data = binary.LittleEndian.AppendUint64(c.data, word)
	}
	data := c.data[lengthBytes:]
	for i := range values {
		length, size := binary.Uvarint(data)
		serialized := data[size:][:length]
		data = data[size+len(serialized):]
		entry := &c.byBytes[maphash.Bytes(c.seed, serialized)%cacheSize]
		if bytes.Equal(entry.serialized, serialized) {
			values[i] = entry.handle
			continue
		}
		values[i] = c.deserializer.Deserialize(serialized)
		entry.set(values[i], serialized)
	}
}
