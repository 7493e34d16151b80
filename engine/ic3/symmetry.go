package ic3

import (
	"slices"

	"bmc/circuit"
	"bmc/circuit/transition"
)

// maxOrbitSize limits the images of one lemma that are tried.
const maxOrbitSize = 24

// learnOrbit adds the images of the lemma c under the machine's symmetry (Goel and Sakallah, 2021). Each is proved by
// one query, where finding and generalizing it would take dozens. So the frames do not rely on the symmetry.
func (p *prover) learnOrbit(c cube, level int) {
	// A lemma that only counts steps has many images, and each is soon replaced by a weaker one.
	if len(p.symmetry.Images) == 0 || p.samples.intersects(c, sampleDepth) {
		return
	}
	orbit := []cube{c}
	for i := 0; i < len(orbit); i++ {
		for _, images := range p.symmetry.Images {
			image := orbit[i].permute(images)
			if image == nil || len(orbit) == maxOrbitSize || slices.ContainsFunc(orbit, func(other cube) bool { return slices.Equal(other, image) }) {
				continue
			}
			orbit = append(orbit, image)
			if p.findBlockingLevel(image, level) > 0 || p.intersectsInit(image) {
				continue
			}
			if core, holds := p.tryInductive(image, level, level); holds {
				p.addLemma(core, level)
			}
		}
	}
}

// permute returns the image of c, or nil if that is not a cube over distinct latches.
func (c cube) permute(images []circuit.Lit) cube {
	image := make(cube, len(c))
	for i, l := range c {
		target := images[transition.Index(l)]
		if target == transition.NoImage || target.Node() == 0 {
			return nil
		}
		image[i] = target ^ l&1
	}
	slices.Sort(image)
	if len(slices.CompactFunc(image, func(a, b circuit.Lit) bool { return a.Node() == b.Node() })) < len(c) {
		return nil
	}
	return image
}
