package layout

import (
	"slices"

	"bmc/circuit/permutation"
	"bmc/tla/symmetry"
	"bmc/tla/value"
)

// DescribeAction returns the action of group on the state bits. The layout must be of shapes that were closed under group.
func (l *Layout) DescribeAction(group *symmetry.Group) *permutation.Action {
	b := &actionBuilder{Action: &permutation.Action{}, canonicalizer: group.NewCanonicalizer(), fieldIndices: map[int]int{}}
	for _, class := range group.Classes() {
		b.ClassSizes = append(b.ClassSizes, len(class))
	}
	for _, p := range l.vars {
		b.addValueFields(p, 0, nil)
	}
	for _, t := range listTranspositions(l.shapes.store, group) {
		var images []permutation.Image
		if t != nil {
			images = make([]permutation.Image, len(b.Fields))
			for _, p := range l.vars {
				b.mapValue(images, p, p, t)
			}
		}
		b.Transpositions = append(b.Transpositions, images)
	}
	return b.Action
}

type actionBuilder struct {
	*permutation.Action
	canonicalizer *symmetry.Canonicalizer
	fieldIndices  map[int]int // by first bit
}

func (b *actionBuilder) addField(f field, described permutation.Field) {
	if f.options > 1 {
		described.FirstBit, described.OptionCount = f.first, f.options
		b.fieldIndices[f.first], b.Fields = len(b.Fields), append(b.Fields, described)
	}
}

// extendConditions returns conditions, and the condition that f has an option from minOption to maxOption.
func (b *actionBuilder) extendConditions(conditions []permutation.Condition, f field, minOption, maxOption int) []permutation.Condition {
	if minOption <= 0 && maxOption >= f.options-1 {
		return conditions
	}
	return append(slices.Clip(conditions), permutation.Condition{Field: b.fieldIndices[f.first], MinOption: minOption, MaxOption: maxOption})
}

func (b *actionBuilder) addValueFields(p *valueLayout, atomMask uint64, conditions []permutation.Condition) {
	choice := permutation.Field{AtomMask: atomMask, Conditions: conditions}
	if slices.ContainsFunc(p.scalars, b.canonicalizer.ContainsPermutedAtom) {
		choice.OptionAtomMasks = make([]uint64, p.choice.options)
		for i, scalar := range p.scalars {
			choice.OptionAtomMasks[i] = b.canonicalizer.GetAtomMask(scalar)
		}
	}
	b.addField(p.choice, choice)
	_, set, fn, _ := p.optionIndices()
	if p.set != nil {
		b.addTableFields(p.set, atomMask, b.extendConditions(conditions, p.choice, set, set))
	}
	if p.fn != nil {
		b.addTableFields(p.fn, atomMask, b.extendConditions(conditions, p.choice, fn, fn))
	}
}

func (b *actionBuilder) addTableFields(t *tableLayout, atomMask uint64, conditions []permutation.Condition) {
	b.addField(t.length, permutation.Field{AtomMask: atomMask})
	for i, key := range t.keys {
		keyMask, presence, minOption := atomMask|b.canonicalizer.GetAtomMask(key), t.length, i+1-t.minLen
		if !t.hasLength() {
			presence, minOption = t.presence[i], t.presence[i].options-1
			b.addField(presence, permutation.Field{AtomMask: keyMask})
		}
		if t.vals != nil {
			b.addValueFields(t.vals[i], keyMask, b.extendConditions(conditions, presence, minOption, presence.options-1))
		}
	}
}

// mapField records that target receives the content of source. The closure of the shapes gives both the same size.
func (b *actionBuilder) mapField(images []permutation.Image, source, target field, options []int) {
	if source.options != target.options {
		panic("the layout is not closed under the symmetry group")
	}
	if source.options > 1 {
		images[b.fieldIndices[source.first]] = permutation.Image{Field: b.fieldIndices[target.first], Options: options}
	}
}

func (b *actionBuilder) mapValue(images []permutation.Image, source, target *valueLayout, t *transposition) {
	var options []int
	if slices.ContainsFunc(source.scalars, b.canonicalizer.ContainsPermutedAtom) {
		for option := range source.choice.options {
			if option < len(source.scalars) {
				option = slices.Index(target.scalars, t.apply(source.scalars[option]))
			}
			options = append(options, option)
		}
	}
	b.mapField(images, source.choice, target.choice, options)
	if source.set != nil {
		b.mapTable(images, source.set, target.set, t)
	}
	if source.fn != nil {
		b.mapTable(images, source.fn, target.fn, t)
	}
}

func (b *actionBuilder) mapTable(images []permutation.Image, source, target *tableLayout, t *transposition) {
	b.mapField(images, source.length, target.length, nil)
	keyIndices := make(map[value.Value]int, len(target.keys))
	for i, key := range target.keys {
		keyIndices[key] = i
	}
	for i, key := range source.keys {
		j := keyIndices[t.apply(key)]
		if !source.hasLength() {
			b.mapField(images, source.presence[i], target.presence[j], nil)
		}
		if source.vals != nil {
			b.mapValue(images, source.vals[i], target.vals[j], t)
		}
	}
}
