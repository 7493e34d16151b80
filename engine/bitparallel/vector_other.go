//go:build !amd64

package bitparallel

func execute(registers []vector, code []instruction) { executePortable(registers, code) }

func transpose(t *tile) { transposePortable(t) }
