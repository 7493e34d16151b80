#include "textflag.h"

// func prefetchWords(words, indices []uint64)
TEXT ·prefetchWords(SB), NOSPLIT, $0-48
	MOVQ  words_base+0(FP), DI
	MOVQ  indices_base+24(FP), SI
	MOVQ  indices_len+32(FP), CX
	TESTQ CX, CX
	JZ    done

loop:
	MOVQ       (SI), AX
	PREFETCHT0 (DI)(AX*8)
	ADDQ       $8, SI
	DECQ       CX
	JNZ        loop

done:
	RET
