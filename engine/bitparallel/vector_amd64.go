package bitparallel

import "golang.org/x/sys/cpu"

func hasAVX512() bool { return cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW }

func execute(registers []vector, code []instruction) {
	switch {
	case hasAVX512():
		executeAVX512(registers, code)
	case cpu.X86.HasAVX2:
		executeAVX2(registers, code)
	default:
		executePortable(registers, code)
	}
}

func transpose(t *tile) {
	switch {
	case hasAVX512():
		transposeAVX512(t)
	case cpu.X86.HasAVX2:
		transposeAVX2(t)
	default:
		transposePortable(t)
	}
}

// The assembly kernels require len(code) > 0.

//go:noescape
func executeAVX512(registers []vector, code []instruction)

//go:noescape
func executeAVX2(registers []vector, code []instruction)

//go:noescape
func transposeAVX512(t *tile)

//go:noescape
func transposeAVX2(t *tile)
