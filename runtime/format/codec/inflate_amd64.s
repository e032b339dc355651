#include "go_asm.h"
#include "textflag.h"

// AX holds the bits, and the low byte of BX their count. Whole entries are subtracted from BX, so the rest of it is noise.
#define REFILL \
	SHLXQ   BX, (SI), DX; \
	ORQ     DX, AX;       \
	MOVBLZX BX, DX;       \
	XORL    $63, DX;      \
	SHRL    $3, DX;       \
	ADDQ    DX, SI;       \
	ORL     $56, BX

// CX becomes the entry for the next bits.
#define LOOK_UP(table, width) \
	MOVL AX, CX;              \
	ANDL $((1<<width)-1), CX; \
	MOVL table(R15)(CX*4), CX

#define TAKE \
	SHRXQ CX, AX, AX; \
	SUBL  CX, BX

// CX, which points to a subtable, becomes the entry there.
#define FOLLOW(table) \
	TAKE;                 \
	MOVL  CX, DX;         \
	SHRL  $8, DX;         \
	ANDL  $15, DX;        \
	BZHIQ DX, AX, DX;     \
	SHRL  $16, CX;        \
	ADDL  DX, CX;         \
	MOVL  table(R15)(CX*4), CX

// Takes the bits of the entry in CX, which has no flags, and gives its value.
#define VALUE(out) \
	BZHIQ CX, AX, out;  \
	TAKE;               \
	RORXL $8, CX, DX;   \
	SHRXQ DX, out, out; \
	SHRL  $16, CX;      \
	ADDL  CX, out

#define LITERAL \
	TAKE;          \
	SHRL $16, CX;  \
	MOVB CX, (DI); \
	INCQ DI

// func inflateBMI2(f *inflater, dst []byte, d int) int
//
// SI is the place in the input and DI in the output. R13 and R12 are the last ones at which a turn may start.
TEXT ·inflateBMI2(SB), NOSPLIT, $0-48
	MOVQ f+0(FP), R15
	MOVQ dst_base+8(FP), R14
	MOVQ dst_len+16(FP), R12
	LEAQ -const_inflateOutputSlack(R14)(R12*1), R12
	MOVQ d+32(FP), DI
	ADDQ R14, DI
	MOVQ deflateBits_src(R15), SI
	MOVQ (deflateBits_src+8)(R15), R13
	LEAQ -const_inflateInputSlack(SI)(R13*1), R13
	ADDQ deflateBits_at(R15), SI
	MOVQ deflateBits_bits(R15), AX
	MOVQ deflateBits_count(R15), BX
	REFILL
	LOOK_UP(inflater_literals, const_literalBits)

	PCALIGN $64
turn:
	// A refill leaves 64 true bits and counts 56. A turn takes 48 at most, so the next entry can be looked up before the refill.
	TESTL $const_literalByte, CX
	JZ    other
	LITERAL
	LOOK_UP(inflater_literals, const_literalBits)
	TESTL $const_literalByte, CX
	JZ    refill
	LITERAL
	LOOK_UP(inflater_literals, const_literalBits)
	TESTL $const_literalByte, CX
	JZ    refill

literal:
	LITERAL
	LOOK_UP(inflater_literals, const_literalBits)

refill:
	REFILL
	CMPQ SI, R13
	JA   done
	CMPQ DI, R12
	JBE  turn
	JMP  done

other:
	// R10 and R11 keep the state, to go back to if the symbol is not for this loop.
	MOVQ  AX, R10
	MOVQ  BX, R11
	TESTL $(const_toSubtable|const_endOfBlock|const_invalidCode), CX
	JNZ   rareLength

length:
	VALUE(R8)
	LOOK_UP(inflater_distances, const_distanceBits)
	TESTL $(const_toSubtable|const_invalidCode), CX
	JNZ   rareDistance

distance:
	VALUE(R9)
	LOOK_UP(inflater_literals, const_literalBits)
	MOVQ DI, DX
	SUBQ R9, DX
	CMPQ DX, R14
	JLT  undo
	CMPL R9, R8
	JB   overlap

copy:
	// Bytes past the length are overwritten by later symbols.
	ADDQ DI, R8

more:
	VMOVDQU (DX), Y0
	VMOVDQU Y0, (DI)
	ADDQ    $32, DX
	ADDQ    $32, DI
	CMPQ    DI, R8
	JB      more
	MOVQ    R8, DI
	JMP     refill

overlap:
	// The copy repeats its own output. Double the pattern until it is as long as one move.
	CMPL    R9, $32
	JAE     copy
	VMOVDQU (DX), Y0
	VMOVDQU Y0, (DI)
	ADDQ    R9, DI
	SUBL    R9, R8
	ADDL    R9, R9
	CMPL    R9, R8
	JB      overlap
	JMP     copy

rareLength:
	TESTL $const_toSubtable, CX
	JZ    done
	FOLLOW(inflater_literals)
	TESTL $const_literalByte, CX
	JNZ   literal
	TESTL $(const_endOfBlock|const_invalidCode), CX
	JZ    length
	JMP   undo

rareDistance:
	TESTL $const_toSubtable, CX
	JZ    undo
	FOLLOW(inflater_distances)
	TESTL $const_invalidCode, CX
	JZ    distance

undo:
	MOVQ R10, AX
	MOVQ R11, BX

done:
	MOVBLZX BX, BX
	MOVQ    AX, deflateBits_bits(R15)
	MOVQ    BX, deflateBits_count(R15)
	SUBQ    deflateBits_src(R15), SI
	MOVQ    SI, deflateBits_at(R15)
	SUBQ    R14, DI
	MOVQ    DI, ret+40(FP)
	VZEROUPPER
	RET
