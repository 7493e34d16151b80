package value

import (
	"math/rand/v2"
	"slices"
	"strconv"
)

// Sample returns a random element of set without enumerating it, or false if it found none.
func (s *Store) Sample(set Value, random *rand.Rand) (Value, bool) {
	for range 32 {
		if v := s.trySample(set, random); v != None {
			if v, err := s.Force(v); err == nil {
				return v, true
			}
		}
	}
	return None, false
}

// trySample makes one attempt, and returns None if it fails.
func (s *Store) trySample(set Value, random *rand.Rand) Value {
	shape, parts := s.Shape(set)
	if set.Kind() == KindSet || shape == Enumerated {
		return pickRandom(parts, random)
	}
	switch shape {
	case Naturals:
		return Int(randomMagnitude(random))
	case Integers:
		return Int(randomMagnitude(random) * (1 - 2*random.Int64N(2)))
	case Strings:
		return s.String("s" + strconv.Itoa(random.IntN(4)))
	case Range:
		low, size := parts[0], min(s.CountRange(parts[0], parts[1]), MaxSmallInt)
		uniform, nearLow := s.AddOffset(low, random.Int64N(size)), s.AddOffset(low, min(randomMagnitude(random), size-1))
		return pickRandom([]Value{low, parts[1], uniform, nearLow}, random)
	case Subsets:
		count := random.IntN(1 + int(min(2*min(s.estimateCardinality(parts[0]), maxCardinality), 32)))
		return s.Set(slices.DeleteFunc(s.trySampleEach(slices.Repeat(parts, count), random), func(v Value) bool { return v == None }))
	case Functions:
		domain, err := s.Force(parts[0])
		if err != nil {
			return None
		}
		return s.trySampleFunction(domain, slices.Repeat(parts[1:], len(s.items(domain))), random)
	case Records:
		return s.trySampleFunction(parts[0], parts[1:], random)
	case Sequences:
		length := random.IntN(4)
		return s.trySampleFunction(s.Indices(length), slices.Repeat(parts, length), random)
	case Union:
		return s.trySample(pickRandom(parts, random), random)
	}
	if v := s.trySample(parts[0], random); v != None {
		if accepted, err := s.defaultEnumerator.acceptsElement(shape, parts[1], v); accepted && err == nil {
			return v
		}
	}
	return None
}

func (s *Store) trySampleEach(sets []Value, random *rand.Rand) []Value {
	samples := make([]Value, len(sets))
	for i, set := range sets {
		samples[i] = s.trySample(set, random)
	}
	return samples
}

func (s *Store) trySampleFunction(domain Value, ranges []Value, random *rand.Rand) Value {
	values := s.trySampleEach(ranges, random)
	if slices.Contains(values, None) {
		return None
	}
	return s.Func(domain, values)
}

func pickRandom(values []Value, random *rand.Rand) Value {
	if len(values) == 0 {
		return None
	}
	return values[random.IntN(len(values))]
}

// randomMagnitude returns a natural number: below 4 half of the time, and otherwise of a random bit length up to 40.
func randomMagnitude(random *rand.Rand) int64 {
	if random.IntN(2) == 0 {
		return random.Int64N(4)
	}
	return random.Int64N(2 << random.IntN(40))
}
