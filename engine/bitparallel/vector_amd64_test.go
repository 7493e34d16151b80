package bitparallel

import (
	"math/rand/v2"
	"testing"

	"golang.org/x/sys/cpu"
)

func TestAssemblyMatchesPortableKernels(t *testing.T) {
	for name, kernels := range map[string]struct {
		available bool
		execute   func([]vector, []instruction)
		transpose func(*tile)
	}{"AVX2": {cpu.X86.HasAVX2, executeAVX2, transposeAVX2}, "AVX-512": {hasAVX512(), executeAVX512, transposeAVX512}} {
		t.Run(name, func(t *testing.T) {
			if !kernels.available {
				t.Skip("the processor does not support this instruction set")
			}
			r := rand.New(rand.NewPCG(1, 2))
			actual := randomTile(r)
			expected := actual
			code := make([]instruction, 100)
			for i := range code {
				code[i] = instruction{r.Int32N(64), r.Int32N(64), r.Int32N(64), -int16(r.IntN(2)), -int16(r.IntN(2))}
			}
			kernels.execute(actual[:], code)
			executePortable(expected[:], code)
			if actual != expected {
				t.Fatal("the registers differ from those of executePortable")
			}
			kernels.transpose(&actual)
			transposePortable(&expected)
			if actual != expected {
				t.Fatal("the tile differs from that of transposePortable")
			}
		})
	}
}
