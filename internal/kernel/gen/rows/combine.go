package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func broadcast(name string) reg.VecVirtual {
	v := build.YMM()
	build.VBROADCASTSD(build.Load(build.Param(name), build.XMM()), v)
	return v
}

// sumOver emits a loop over n numbers that returns the sum of what body adds.
// Two sums run side by side, since each waits for itself.
func sumOver(body func(k reg.Register, sum reg.VecVirtual)) {
	n, k, sums := load("n"), build.GP64(), []reg.VecVirtual{zero(), zero()}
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
	build.TEXT("combineAVX2", build.NOSPLIT, "func(dst *float64, a float64, x *float64, b float64, y *float64, n int) float64")
	build.Pragma("noescape")
	build.Doc("combineAVX2 is combineGo for a positive multiple of 4 numbers.")
	dst, a, x, b, y := load("dst"), broadcast("a"), load("x"), broadcast("b"), load("y")
	sumOver(func(k reg.Register, sum reg.VecVirtual) {
		out := build.YMM()
		build.VMULPD(at(x, k), a, out)
		build.VFMADD231PD(at(y, k), b, out)
		build.VMOVUPD(out, at(dst, k))
		build.VFMADD231PD(out, out, sum)
	})
}

func distance() {
	build.TEXT("distanceAVX2", build.NOSPLIT, "func(x, y *float64, n int) float64")
	build.Pragma("noescape")
	build.Doc("distanceAVX2 is distanceGo for a positive multiple of 4 numbers.")
	x, y := load("x"), load("y")
	sumOver(func(k reg.Register, sum reg.VecVirtual) {
		difference := build.YMM()
		build.VMOVUPD(at(x, k), difference)
		build.VSUBPD(at(y, k), difference, difference)
		build.VFMADD231PD(difference, difference, sum)
	})
}

func shares() {
	build.TEXT("sharesAVX2", build.NOSPLIT, "func(dst, totals, x *float64, rival float64, n int) float64")
	build.Pragma("noescape")
	build.Doc("sharesAVX2 is sharesGo for a positive multiple of 4 numbers.")
	dst, totals, x, rival := load("dst"), load("totals"), load("x"), broadcast("rival")
	sumOver(func(k reg.Register, sum reg.VecVirtual) {
		share, whole := build.YMM(), build.YMM()
		build.VMOVUPD(at(x, k), share)
		build.VADDPD(share, rival, whole)
		build.VDIVPD(whole, share, share)
		build.VMOVUPD(share, at(dst, k))
		build.VADDPD(share, sum, sum)
		build.VADDPD(at(totals, k), share, share)
		build.VMOVUPD(share, at(totals, k))
	})
}
