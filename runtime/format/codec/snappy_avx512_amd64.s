#include "go_asm.h"
#include "textflag.h"

#define BYTES(n, out) MOVL $n, AX; VPBROADCASTB AX, out
#define WORDS(n, out) MOVL $n, AX; VPBROADCASTW AX, out
#define MASK(n, out) MOVQ $n, AX; KMOVQ AX, out

// Moves some lanes of Z4 by the jumps in Z1, and then makes each jump twice as long. A place past the 64 bytes stays.
#define JUMP(lanes) \
	VPERMI2B  Z16, Z1, lanes, Z4; \
	VMOVDQA64 Z1, Z2;             \
	VPERMI2B  Z16, Z2, Z1

// func snappyListAVX512(list *snappyList, src *snappyInput, places *[64]byte) int
//
// Each turn takes 64 bytes, at SI. DX is where the first element among them starts, and CX counts the elements so far.
TEXT ·snappyListAVX512(SB), NOSPLIT, $64-32
	MOVQ list+0(FP), DI
	MOVQ src+8(FP), SI
	LEAQ const_snappyStretch(SI), R13
	XORL CX, CX
	XORL DX, DX

	// Z16 to Z18 have the place of each byte plus 64, 1 and 2. Z19 is the place of the 64 bytes.
	MOVQ      places+16(FP), AX
	VMOVDQU64 (AX), Z0
	BYTES(64, Z16)
	VPADDB    Z0, Z16, Z16
	BYTES(1, Z17)
	VPADDB    Z0, Z17, Z17
	BYTES(2, Z18)
	VPADDB    Z0, Z18, Z18
	WORDS(0, Z19)
	BYTES(3, Z20)
	BYTES(63, Z21)
	WORDS(1, Z22)
	WORDS(3, Z23)
	WORDS(4, Z24)
	WORDS(7, Z25)
	WORDS(60, Z26)
	WORDS(64, Z27)
	WORDS(255, Z28)

	// The first byte of each word whose number has the bit 1, 2, 4, 8 or 16.
	MASK(0x4444444444444444, K3)
	MASK(0x5050505050505050, K4)
	MASK(0x5500550055005500, K5)
	MASK(0x5555000055550000, K6)
	MASK(0x5555555500000000, K7)

turn:
	// Z1: where the next element would start, if one started at each byte.
	VMOVDQU64 (SI), Z0
	VPTESTNMB Z20, Z0, K1
	VPANDD    Z20, Z0, Z1
	VPADDB    Z17, Z1, Z1
	VPSRLW    $2, Z0, Z2
	VPANDD    Z21, Z2, Z2
	VPADDB    Z18, Z2, K1, Z1

	// Z4: where up to 32 do start. By then every jump leads out, so the next turn waits for one load alone.
	VPBROADCASTW DX, Z4
	JUMP(K3)
	JUMP(K4)
	JUMP(K5)
	JUMP(K6)
	JUMP(K7)
	VMOVDQU64    Z1, (SP)
	MOVBLZX      (SP)(DX*1), DX
	ANDL         $63, DX

	// Z5 has their tags, Z6 and Z7 the two bytes after those, and Z8 their kinds.
	VPERMB Z0, Z4, Z5
	VPANDD Z28, Z5, Z5
	VPERMB 1(SI), Z4, Z6
	VPANDD Z28, Z6, Z6
	VPERMB 2(SI), Z4, Z7
	VPANDD Z23, Z5, Z8

	// Z9 has the lengths and Z6 the distances, as a snappyTag gives them.
	VPCMPEQW  Z22, Z8, K1
	VPSRLW    $2, Z5, Z2
	VPADDW    Z22, Z2, Z9
	VPANDD    Z25, Z2, Z2
	VPADDW    Z24, Z2, K1, Z9
	VPSRLW    $5, Z5, K1, Z7
	VPSLLW    $8, Z7, Z7
	VPORD     Z7, Z6, Z6
	VPTESTNMW Z8, Z8, K1
	VMOVDQU16 Z27, K1, Z6
	VPCMPUW   $6, Z26, Z9, K1, K2
	VPSUBW    Z6, Z6, K2, Z6
	VPCMPEQW  Z23, Z8, K2
	VPSUBW    Z6, Z6, K2, Z6

	// Lanes that start past the 64 bytes are stored too, and overwritten by the next turn.
	VPADDW    Z19, Z4, Z5
	VPADDW    Z5, Z5, Z5
	VPADDW    Z22, Z5, K1, Z5
	VMOVDQU64 Z9, snappyList_lengths(DI)(CX*2)
	VMOVDQU64 Z6, snappyList_distances(DI)(CX*2)
	VMOVDQU64 Z5, snappyList_places(DI)(CX*2)
	VPCMPUW   $1, Z27, Z4, K1
	KMOVD     K1, AX
	POPCNTL   AX, AX
	ADDL      AX, CX

	VPADDW Z27, Z19, Z19
	ADDQ   $64, SI
	CMPQ   SI, R13
	JB     turn
	MOVQ   CX, ret+24(FP)
	VZEROUPPER
	RET

// func snappyCopyAVX512(dst []byte, d int, src *snappyInput, list *snappyList, n int) (nextD, copied int)
//
// The loop is snappyAVX2's, with R8 as the place in the list.
TEXT ·snappyCopyAVX512(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), R14
	MOVQ dst_len+8(FP), R12
	LEAQ -const_snappySlack(R14)(R12*1), R12
	MOVQ d+24(FP), DI
	ADDQ R14, DI
	MOVQ src+32(FP), SI
	MOVQ list+40(FP), R15
	MOVQ n+48(FP), R13
	XORL R8, R8

	PCALIGN $64
element:
	MOVWLZX snappyList_lengths(R15)(R8*2), CX
	MOVWLZX snappyList_distances(R15)(R8*2), DX
	MOVQ    DI, BX
	SUBQ    DX, BX
	CMPQ    BX, R14
	JLT     done
	CMPL    DX, CX
	JB      overlap
	MOVWLZX snappyList_places(R15)(R8*2), AX
	SHRL    $1, AX
	LEAQ    1(SI)(AX*1), AX
	CMOVQCS AX, BX

move:
	VMOVDQU64 (BX), Z0
	VMOVDQU64 Z0, (DI)
	ADDQ      CX, DI
	INCL      R8
	CMPQ      DI, R12
	JA        done
	CMPL      R8, R13
	JB        element

done:
	SUBQ R14, DI
	MOVQ DI, nextD+56(FP)
	MOVQ R8, copied+64(FP)
	VZEROUPPER
	RET

overlap:
	TESTL DX, DX
	JZ    done

double:
	VMOVDQU64 (BX), Z0
	VMOVDQU64 Z0, (DI)
	ADDQ      DX, DI
	SUBL      DX, CX
	ADDL      DX, DX
	CMPL      DX, CX
	JB        double
	JMP       move
