#include "textflag.h"

// func sumMaskedAVX2(values []int64, raise, mask int64) int64
TEXT ·sumMaskedAVX2(SB), NOSPLIT, $0-48
	MOVQ         values_base+0(FP), SI
	MOVQ         values_len+8(FP), CX
	VPBROADCASTQ raise+24(FP), Y0
	VPBROADCASTQ mask+32(FP), Y1
	VPXOR        Y2, Y2, Y2
	VPXOR        Y3, Y3, Y3

loop:
	VPADDQ (SI), Y0, Y4
	VPADDQ 32(SI), Y0, Y5
	VPAND  Y1, Y4, Y4
	VPAND  Y1, Y5, Y5
	VPADDQ Y4, Y2, Y2
	VPADDQ Y5, Y3, Y3
	ADDQ   $64, SI
	SUBQ   $8, CX
	JNE    loop

	VPADDQ       Y3, Y2, Y2
	VEXTRACTI128 $1, Y2, X3
	VPADDQ       X3, X2, X2
	VPSRLDQ      $8, X2, X3
	VPADDQ       X3, X2, X2
	VMOVQ        X2, AX
	MOVQ         AX, ret+40(FP)
	VZEROUPPER
	RET
