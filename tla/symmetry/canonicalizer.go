package symmetry

import (
	"slices"

	"bmc/internal/wordhash"
	"bmc/tla/eval"
	"bmc/tla/value"
)

// The columns of a profile, which summarizes how a value uses the atoms. After the fixed columns there is one signature
// for each atom: a hash of the value that distinguishes this atom and identifies every other atom with its class.
const (
	valueColumn = iota
	atomMaskColumn
	baseHashColumn // the hash that identifies every atom with its class
	firstSignatureColumn
)

type profile [firstSignatureColumn + maxAtoms]uint64

// The profile and image caches are direct-mapped. Each grows when its miss count exceeds its row count.
const minRows, maxRows = 1 << 6, 1 << 16

// Canonicalizer maps states to representatives of their orbits. It is not safe for concurrent use. It sorts the atoms
// of each class by their signatures in the state. Atoms with equal signatures keep their order, so an orbit may have
// several representatives. That is sound, and much cheaper than trying every permutation.
type Canonicalizer struct {
	*Group
	profileWidth  int
	profiles      []uint64
	profileMask   uint64
	profileMisses uint64
	images        []image
	imageMisses   int
	previousState eval.State // the state from which signatureSums was computed
	signatureSums [maxAtoms]uint64

	// The permutation that permute applies, its id in permutationIDs, and the mask of the atoms that it does not fix.
	permutation               permutation
	permutationID, movedAtoms uint64
	permutationIDs            map[permutation]uint64
	lastPermutationID         uint64
	permuteFunc               func(value.Value) value.Value

	original       eval.State     // the state whose images are being compared
	listedElements *[]permutation // the result of listElements, once computed
}

type image struct {
	source, result value.Value
	permutationID  uint64
}

// NewCanonicalizer returns a canonicalizer for the group.
func (g *Group) NewCanonicalizer() *Canonicalizer {
	r := &Canonicalizer{Group: g, profileWidth: firstSignatureColumn + len(g.atoms), images: make([]image, minRows), profileMask: minRows - 1}
	r.profiles, r.permuteFunc, r.permutationIDs = make([]uint64, minRows*r.profileWidth), r.permute, map[permutation]uint64{}
	return r
}

// ContainsPermutedAtom reports whether an atom of the group occurs in v.
func (r *Canonicalizer) ContainsPermutedAtom(v value.Value) bool { return r.GetAtomMask(v) != 0 }

// GetAtomMask returns the atoms that occur in v. Bit i stands for atom i in the concatenation of the classes.
func (r *Canonicalizer) GetAtomMask(v value.Value) uint64 { return r.getProfile(v)[atomMaskColumn] }

// getProfile returns the profile of v. The slice is valid until the next call.
func (r *Canonicalizer) getProfile(v value.Value) []uint64 {
	if row := r.getCacheRow(v); row[valueColumn] == uint64(v) {
		return row
	}
	var p profile
	r.computeProfile(&p, v)
	r.profileMisses++
	if r.profileMisses > r.profileMask && r.profileMask+1 < maxRows {
		r.profiles, r.profileMask, r.profileMisses = make([]uint64, 4*len(r.profiles)), 4*r.profileMask+3, 0
	}
	row := r.getCacheRow(v)
	copy(row, p[:])
	return row
}

func (r *Canonicalizer) getCacheRow(v value.Value) []uint64 {
	return r.profiles[int(wordhash.Mix(0, v)&r.profileMask)*r.profileWidth:][:r.profileWidth]
}

func (r *Canonicalizer) computeProfile(p *profile, v value.Value) {
	p[valueColumn] = uint64(v)
	hashes := p[baseHashColumn:r.profileWidth]
	if v.Kind() < value.KindSet {
		r.computeAtomProfile(p, v)
		return
	}
	domain, items := r.store.Unpack(v)
	var keys []value.Value
	if v.Kind() == value.KindFunc {
		keys = r.store.Elems(domain)
	} else if shape, _ := r.store.Shape(v); shape == value.Filtered {
		p[atomMaskColumn] = ^uint64(0)
	}
	// A sum is independent of the order of the elements, which a permutation changes.
	var key profile
	for i, item := range items {
		if keys != nil {
			copy(key[:], r.getProfile(keys[i]))
		}
		row := r.getProfile(item)
		p[atomMaskColumn] |= key[atomMaskColumn] | row[atomMaskColumn]
		for j, hash := range row[baseHashColumn:] {
			hashes[j] += wordhash.Mix(3*key[baseHashColumn+j], hash)
		}
	}
}

func (r *Canonicalizer) computeAtomProfile(p *profile, v value.Value) {
	representative := v
	for _, class := range r.classes {
		if slices.Contains(class, v) {
			representative = class[0]
		}
	}
	for j := baseHashColumn; j < r.profileWidth; j++ {
		p[j] = wordhash.Mix(1, representative)
	}
	if i := slices.Index(r.atoms, v); i >= 0 {
		p[atomMaskColumn], p[firstSignatureColumn+i] = 1<<i, wordhash.Mix(2, representative)
	}
}

// updateSignatures sets r.signatureSums for state. Its cost is proportional to the number of variables that differ from
// the previous call.
func (r *Canonicalizer) updateSignatures(state eval.State) {
	if r.previousState == nil {
		r.previousState = make(eval.State, len(state))
	}
	for i, v := range state {
		if old := r.previousState[i]; v != old {
			weight := wordhash.Mix(0, uint64(i)) | 1
			r.addSignatures(old, -weight)
			r.addSignatures(v, weight)
			r.previousState[i] = v
		}
	}
}

// HashOrbit returns a hash that is equal for all states of one orbit.
func (r *Canonicalizer) HashOrbit(state eval.State) (hash uint64) {
	for _, v := range state {
		hash = wordhash.Mix(hash, r.getProfile(v)[baseHashColumn])
	}
	r.updateSignatures(state)
	for _, sum := range r.signatureSums[:len(r.atoms)] {
		hash += wordhash.Mix(0, sum)
	}
	return hash
}

// Canonicalize replaces state with a representative of its orbit, and reports whether it applied a permutation. The
// group must be a product.
func (r *Canonicalizer) Canonicalize(state eval.State) bool {
	r.updateSignatures(state)
	sorting, first := identity, 0
	for _, class := range r.classes {
		sums := r.signatureSums[first : first+len(class)]
		for i, sum := range sums {
			rank := first
			for j, other := range sums {
				if other < sum || other == sum && j < i {
					rank++
				}
			}
			sorting[first+i] = uint8(rank)
		}
		first += len(class)
	}
	if sorting == identity {
		return false
	}
	r.selectPermutation(&sorting)
	for i, v := range state {
		state[i] = r.permute(v)
	}
	return true
}

func (r *Canonicalizer) addSignatures(v value.Value, weight uint64) {
	if isAtomFree(v) {
		return
	}
	row := r.getProfile(v)
	for j, hash := range row[firstSignatureColumn:] {
		r.signatureSums[j] += weight * (hash - row[baseHashColumn])
	}
}

func isAtomFree(v value.Value) bool {
	return 1<<v.Kind()&(1<<value.KindNone|1<<value.KindBool|1<<value.KindInt) != 0
}

// selectPermutation makes p the permutation that permute applies.
func (r *Canonicalizer) selectPermutation(p *permutation) {
	r.permutation, r.permutationID, r.movedAtoms = *p, r.permutationIDs[*p], 0
	if r.permutationID == 0 {
		if len(r.permutationIDs) > maxListedElements {
			clear(r.permutationIDs)
		}
		r.lastPermutationID++
		r.permutationID, r.permutationIDs[*p] = r.lastPermutationID, r.lastPermutationID
	}
	for i := range r.atoms {
		if p[i] != identity[i] {
			r.movedAtoms |= 1 << i
		}
	}
}

func (r *Canonicalizer) isMoved(v value.Value) bool { return r.permute(v) != v }

func (r *Canonicalizer) permute(v value.Value) value.Value {
	switch {
	case isAtomFree(v):
		return v
	case v.Kind() < value.KindSet:
		if i := slices.Index(r.atoms, v); i >= 0 {
			return r.atoms[r.permutation[i]]
		}
		return v
	}
	hash := wordhash.Mix(r.permutationID*0x9e3779b97f4a7c15, v)
	if known := &r.images[hash&uint64(len(r.images)-1)]; known.source == v && known.permutationID == r.permutationID {
		return known.result
	}
	permuted := v
	if r.GetAtomMask(v)&r.movedAtoms != 0 {
		permuted = mapChildren(r.store, v, r.permuteFunc)
	}
	r.imageMisses++
	if r.imageMisses > len(r.images) && len(r.images) < 4*maxRows {
		r.images, r.imageMisses = make([]image, 4*len(r.images)), 0
	}
	r.images[hash&uint64(len(r.images)-1)] = image{v, permuted, r.permutationID}
	return permuted
}
