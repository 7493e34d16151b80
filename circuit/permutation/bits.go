package permutation

import "bmc/circuit"

// BitImages gives, for one transposition, the value of each state bit in the image of a state, as a literal over Now.
type BitImages struct {
	Images []circuit.Lit // by index in System.Bits
	// IsApproximate marks the bits whose image is right only where their field is in use.
	IsApproximate []bool
}

// ListBitImages returns the effect on the bits of sys of each transposition. a may be nil.
func (a *Action) ListBitImages(sys *circuit.System) (all []BitImages) {
	if a == nil {
		return nil
	}
	for _, images := range a.Transpositions {
		if images == nil {
			continue
		}
		b := BitImages{make([]circuit.Lit, len(sys.Bits)), make([]bool, len(sys.Bits))}
		for i, image := range images {
			b.mapField(sys, a.Fields[i], a.Fields[image.Field], image.Options)
		}
		all = append(all, b)
	}
	return all
}

func (b BitImages) mapField(sys *circuit.System, source, target Field, options []int) {
	for option := range source.OptionCount {
		targetOption := option
		if options != nil {
			targetOption = options[option]
		}
		var bit int
		switch {
		case source.OptionCount > 2:
			bit = target.FirstBit + targetOption
			b.Images[bit] = sys.Bits[source.FirstBit+option].Now
		case targetOption == 1:
			bit = target.FirstBit
			b.Images[bit] = sys.Bits[source.FirstBit].Now ^ circuit.Const(option == 0)
		default:
			continue
		}
		b.IsApproximate[bit] = options != nil && len(source.Conditions) > 0
	}
}
