#include "textflag.h"

// FETCH leaves the byte offsets of the registers of the instruction at SI in DX (destination), AX (a) and BX (b).
#define FETCH \
	MOVL (SI), DX; MOVL 4(SI), AX; MOVL 8(SI), BX; \
	SHLQ $6, DX; SHLQ $6, AX; SHLQ $6, BX

// func executeAVX512(registers []vector, code []instruction)
TEXT ·executeAVX512(SB), NOSPLIT, $0-48
	MOVQ registers_base+0(FP), DI
	MOVQ code_base+24(FP), SI
	MOVQ code_len+32(FP), CX
	PCALIGN $64

loop:
	FETCH
	VPBROADCASTW 12(SI), Z0
	VPBROADCASTW 14(SI), Z1
	VPXORQ       (DI)(AX*1), Z0, Z0
	VPTERNLOGQ   $0x60, (DI)(BX*1), Z1, Z0 // Z0 & (Z1 ^ b)
	VMOVDQU64    Z0, (DI)(DX*1)
	ADDQ         $16, SI
	DECQ         CX
	JNZ          loop
	VZEROUPPER
	RET

// func executeAVX2(registers []vector, code []instruction)
TEXT ·executeAVX2(SB), NOSPLIT, $0-48
	MOVQ registers_base+0(FP), DI
	MOVQ code_base+24(FP), SI
	MOVQ code_len+32(FP), CX

loop:
	FETCH
	VPBROADCASTW 12(SI), Y0
	VPBROADCASTW 14(SI), Y1
	VPXOR        (DI)(AX*1), Y0, Y2
	VPXOR        (DI)(BX*1), Y1, Y3
	VPXOR        32(DI)(AX*1), Y0, Y0
	VPXOR        32(DI)(BX*1), Y1, Y1
	VPAND        Y2, Y3, Y2
	VPAND        Y0, Y1, Y0
	VMOVDQU      Y2, (DI)(DX*1)
	VMOVDQU      Y0, 32(DI)(DX*1)
	ADDQ         $16, SI
	DECQ         CX
	JNZ          loop
	VZEROUPPER
	RET

// SWAP exchanges the bits of upper outside mask with the bits of lower inside it.
#define SWAP(size, mask, upper, lower) \
	VPSRLQ $size, upper, Z8; VPSLLQ $size, lower, Z9; \
	VPTERNLOGQ $0xd8, mask, Z8, lower; VPTERNLOGQ $0xe4, mask, Z9, upper

// SWAP_ROWS does three rounds of swaps among eight rows from SI, with a stride of the given number of rows.
#define SWAP_ROWS(stride) \
	VMOVDQU64 (0*64*stride)(SI), Z0; VMOVDQU64 (1*64*stride)(SI), Z1; VMOVDQU64 (2*64*stride)(SI), Z2; VMOVDQU64 (3*64*stride)(SI), Z3; \
	VMOVDQU64 (4*64*stride)(SI), Z4; VMOVDQU64 (5*64*stride)(SI), Z5; VMOVDQU64 (6*64*stride)(SI), Z6; VMOVDQU64 (7*64*stride)(SI), Z7; \
	SWAP((4*stride), Z10, Z0, Z4); SWAP((4*stride), Z10, Z1, Z5); SWAP((4*stride), Z10, Z2, Z6); SWAP((4*stride), Z10, Z3, Z7); \
	SWAP((2*stride), Z11, Z0, Z2); SWAP((2*stride), Z11, Z1, Z3); SWAP((2*stride), Z11, Z4, Z6); SWAP((2*stride), Z11, Z5, Z7); \
	SWAP(stride, Z12, Z0, Z1); SWAP(stride, Z12, Z2, Z3); SWAP(stride, Z12, Z4, Z5); SWAP(stride, Z12, Z6, Z7); \
	VMOVDQU64 Z0, (0*64*stride)(SI); VMOVDQU64 Z1, (1*64*stride)(SI); VMOVDQU64 Z2, (2*64*stride)(SI); VMOVDQU64 Z3, (3*64*stride)(SI); \
	VMOVDQU64 Z4, (4*64*stride)(SI); VMOVDQU64 Z5, (5*64*stride)(SI); VMOVDQU64 Z6, (6*64*stride)(SI); VMOVDQU64 Z7, (7*64*stride)(SI)

#define MASKS(large, middle, small) \
	MOVQ $large, AX; VPBROADCASTQ AX, Z10; \
	MOVQ $middle, AX; VPBROADCASTQ AX, Z11; \
	MOVQ $small, AX; VPBROADCASTQ AX, Z12

// func transposeAVX512(t *tile)
TEXT ·transposeAVX512(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), SI
	MOVQ $8, CX
	MASKS(0x00000000ffffffff, 0x0000ffff0000ffff, 0x00ff00ff00ff00ff)

bytes:
	SWAP_ROWS(8)
	ADDQ $64, SI
	DECQ CX
	JNZ  bytes

	MOVQ t+0(FP), SI
	MOVQ $8, CX
	MASKS(0x0f0f0f0f0f0f0f0f, 0x3333333333333333, 0x5555555555555555)

bits:
	SWAP_ROWS(1)
	ADDQ $512, SI
	DECQ CX
	JNZ  bits
	VZEROUPPER
	RET

// func transposeAVX2(t *tile)
// It follows transposePortable, half a row at a time: CX is the size, R8 the mask, and BX the size in bytes of rows.
TEXT ·transposeAVX2(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), SI
	MOVQ $32, CX
	MOVQ $0x00000000ffffffff, R8

round:
	VMOVQ        CX, X4
	VPBROADCASTQ X4, Y4
	VMOVQ        R8, X5
	VPBROADCASTQ X5, Y5
	MOVQ         CX, BX
	SHLQ         $6, BX
	LEAQ         (SI)(BX*1), DI
	MOVQ         BX, DX
	NOTQ         DX
	XORQ         AX, AX

pair:
	VMOVDQU (SI)(AX*1), Y0
	VMOVDQU (DI)(AX*1), Y1
	VPSRLVQ Y4, Y0, Y2
	VPXOR   Y1, Y2, Y2
	VPAND   Y5, Y2, Y2
	VPXOR   Y2, Y1, Y1
	VPSLLVQ Y4, Y2, Y2
	VPXOR   Y2, Y0, Y0
	VMOVDQU Y0, (SI)(AX*1)
	VMOVDQU Y1, (DI)(AX*1)
	LEAQ    32(AX)(BX*1), AX
	ANDQ    DX, AX
	CMPQ    AX, $4096
	JLT     pair

	SHRQ  $1, CX
	MOVQ  R8, AX
	SHLQ  CX, AX
	XORQ  AX, R8
	TESTQ CX, CX
	JNZ   round
	VZEROUPPER
	RET
