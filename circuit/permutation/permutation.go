// Package permutation describes how a symmetry group acts on the state bits of a circuit.System.
package permutation

// Action is the action of the group that has every permutation of the atoms within each of some classes. The atoms are
// numbered class by class.
type Action struct {
	ClassSizes []int
	Fields     []Field
	// Transpositions[i] gives, for each field, its image when the atoms i-1 and i are exchanged. It is nil for the first
	// atom of a class.
	Transpositions [][]Image
}

// Field is a part of the state that holds one of several options: a single bit, or an exact circuit.Group.
type Field struct {
	FirstBit, OptionCount int
	// AtomMask has the atoms on which the field's position in the state depends.
	AtomMask uint64
	// OptionAtomMasks has the atom that each option stands for, if any. It is nil if no option stands for one.
	OptionAtomMasks []uint64
	// Conditions all hold if the field is in use. Otherwise it has option 0, which then stands for no atom.
	Conditions []Condition
}

// Condition says that the field with the index Field has an option from MinOption to MaxOption.
type Condition struct{ Field, MinOption, MaxOption int }

// Image is the field that receives the content of another, with the image of each option. Options is nil for a field
// without OptionAtomMasks.
type Image struct {
	Field   int
	Options []int
}
