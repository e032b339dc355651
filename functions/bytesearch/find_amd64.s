#include "textflag.h"

// Both searches end with a load that overlaps the one before. With fewer than 32 places to try, they load past the text's
// end and ignore what they find there. That cannot fault within one page, so a load that would leave its page is not made.
#define LEAVES_PAGE(address, label) \
	MOVL address, AX; \
	ANDL $4095, AX;   \
	CMPL AX, $4064;   \
	JA   label

DATA constants<>+0(SB)/8, $0x8040201008040201
DATA constants<>+8(SB)/8, $0x8080808080808080
DATA constants<>+16(SB)/8, $0x0f0f0f0f0f0f0f0f
GLOBL constants<>(SB), RODATA|NOPTR, $24

// MEMBERS leaves in AX the offset of the first member among the 32 bytes at SI+DX, or sets the carry flag and leaves 32.
#define MEMBERS \
	VMOVDQU   (SI)(DX*1), Y5; \
	VPXOR     Y3, Y5, Y6;     \
	VPSRLW    $4, Y5, Y7;     \
	VPSHUFB   Y5, Y0, Y5;     \
	VPSHUFB   Y6, Y1, Y6;     \
	VPAND     Y4, Y7, Y7;     \
	VPSHUFB   Y7, Y2, Y7;     \
	VPOR      Y6, Y5, Y5;     \
	VPAND     Y7, Y5, Y5;     \
	VPCMPEQB  Y7, Y5, Y5;     \
	VPMOVMSKB Y5, AX;         \
	TZCNTL    AX, AX

// func findInSet(s *Set, text []byte) int
TEXT ·findInSet(SB), NOSPLIT, $0-40
	MOVQ  text_base+8(FP), SI
	MOVQ  text_len+16(FP), CX
	CMPB  ·hasVectors(SB), $0
	JEQ   portable
	MOVQ  CX, BX
	SUBQ  $32, BX
	JGE   search
	TESTQ CX, CX
	JEQ   portable
	LEAVES_PAGE(SI, portable)
	XORL  BX, BX

search:
	MOVQ           s+0(FP), AX
	VBROADCASTI128 (AX), Y0
	VBROADCASTI128 16(AX), Y1
	VPBROADCASTQ   constants<>+0(SB), Y2
	VPBROADCASTQ   constants<>+8(SB), Y3
	VPBROADCASTQ   constants<>+16(SB), Y4
	XORL           DX, DX

loop:
	MEMBERS
	JCC     done
	CMPQ    DX, BX
	JEQ     done
	ADDQ    $32, DX
	CMPQ    DX, BX
	CMOVQGT BX, DX
	JMP     loop

done:
	ADDQ    DX, AX
	CMPQ    AX, CX
	CMOVQGT CX, AX
	MOVQ    AX, ret+32(FP)
	VZEROUPPER
	RET

portable:
	JMP ·findInSetPortable(SB)

// func findPair(text []byte, a, b byte, gap int) int
TEXT ·findPair(SB), NOSPLIT, $0-48
	MOVQ text_base+0(FP), SI
	MOVQ text_len+8(FP), CX
	MOVQ gap+32(FP), DI
	SUBQ DI, CX
	ADDQ SI, DI
	MOVQ CX, BX
	SUBQ $32, BX
	JGE  search
	LEAVES_PAGE(SI, portable)
	LEAVES_PAGE(DI, portable)
	XORL BX, BX

search:
	MOVBLZX      a+24(FP), AX
	MOVBLZX      b+25(FP), DX
	VMOVD        AX, X0
	VMOVD        DX, X1
	VPBROADCASTB X0, Y0
	VPBROADCASTB X1, Y1
	XORL         DX, DX

loop:
	VPCMPEQB  (SI)(DX*1), Y0, Y2
	VPCMPEQB  (DI)(DX*1), Y1, Y3
	VPAND     Y2, Y3, Y2
	VPMOVMSKB Y2, AX
	TZCNTL    AX, AX
	JCC       done
	CMPQ      DX, BX
	JEQ       done
	ADDQ      $32, DX
	CMPQ      DX, BX
	CMOVQGT   BX, DX
	JMP       loop

done:
	ADDQ    DX, AX
	MOVQ    $-1, DX
	CMPQ    AX, CX
	CMOVQGE DX, AX
	MOVQ    AX, ret+40(FP)
	VZEROUPPER
	RET

portable:
	JMP ·findPairPortable(SB)
