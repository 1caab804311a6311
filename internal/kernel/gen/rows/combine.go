package main

import (
	"github.com/gossipcalc/gossipcalc/internal/kernel/gen/emit"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sumOver emits a loop over n numbers that returns the sum of what body adds.
// Two sums run side by side, since each waits for itself.
func sumOver(body func(k reg.Register, sum reg.VecVirtual)) {
	n, k, sums := emit.Argument("n"), build.GP64(), []reg.VecVirtual{emit.Zero(), emit.Zero()}
	build.XORQ(k, k)
	build.Label("loop")
	for _, sum := range sums {
		body(k, sum)
		build.ADDQ(operand.U8(lanes), k)
		build.CMPQ(k, n)
		build.JGE(operand.LabelRef("done"))
	}
	build.JMP(operand.LabelRef("loop"))
	build.Label("done")
	build.VADDPD(sums[1], sums[0], sums[0])
	result := total(sums[0])
	build.VZEROUPPER()
	build.Store(result, build.ReturnIndex(0))
	build.RET()
}

func combine() {
	emit.Function("combineAVX2", "func(dst *float64, a float64, x *float64, b float64, y *float64, n int) float64")
	build.Doc("combineAVX2 is combineGo for a positive multiple of 4 numbers.")
	dst, a, x, b, y := emit.Argument("dst"), emit.Scalar("a"), emit.Argument("x"), emit.Scalar("b"), emit.Argument("y")
	sumOver(func(k reg.Register, sum reg.VecVirtual) {
		out := build.YMM()
		build.VMULPD(emit.At(x, k), a, out)
		build.VFMADD231PD(emit.At(y, k), b, out)
		build.VMOVUPD(out, emit.At(dst, k))
		build.VFMADD231PD(out, out, sum)
	})
}

func distance() {
	emit.Function("distanceAVX2", "func(x, y *float64, n int) float64")
	build.Doc("distanceAVX2 is distanceGo for a positive multiple of 4 numbers.")
	x, y := emit.Argument("x"), emit.Argument("y")
	sumOver(func(k reg.Register, sum reg.VecVirtual) {
		difference := build.YMM()
		build.VMOVUPD(emit.At(x, k), difference)
		build.VSUBPD(emit.At(y, k), difference, difference)
		build.VFMADD231PD(difference, difference, sum)
	})
}

func shares() {
	emit.Function("sharesAVX2", "func(dst, totals, x *float64, rival float64, n int) float64")
	build.Doc("sharesAVX2 is sharesGo for a positive multiple of 4 numbers.")
	dst, totals, x, rival := emit.Argument("dst"), emit.Argument("totals"), emit.Argument("x"), emit.Scalar("rival")
	sumOver(func(k reg.Register, sum reg.VecVirtual) {
		share, whole := build.YMM(), build.YMM()
		build.VMOVUPD(emit.At(x, k), share)
		build.VADDPD(share, rival, whole)
		build.VDIVPD(whole, share, share)
		build.VMOVUPD(share, emit.At(dst, k))
		build.VADDPD(share, sum, sum)
		build.VADDPD(emit.At(totals, k), share, share)
		build.VMOVUPD(share, emit.At(totals, k))
	})
}
