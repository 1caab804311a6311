package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func gramTile() {
	build.TEXT("gramTileAVX2", build.NOSPLIT, "func(tile *[4][8]float64, a, b, weights *float64, rows, width int)")
	build.Pragma("noescape")
	build.Doc("gramTileAVX2 sets the tile to Σ weight·abᵀ over one or more rows, where a is 4 columns of a row and b is 8.")
	a, b, weights, rows, width := load("a"), load("b"), load("weights"), load("rows"), load("width")
	var sums [4][2]reg.VecVirtual
	for i := range sums {
		sums[i] = [2]reg.VecVirtual{zero(), zero()}
	}
	build.Label("loop")
	weight, weighted := build.YMM(), [2]reg.VecVirtual{build.YMM(), build.YMM()}
	build.VBROADCASTSD(operand.Mem{Base: weights}, weight)
	for v := range weighted {
		build.VMULPD(operand.Mem{Base: b, Disp: 8 * lanes * v}, weight, weighted[v])
	}
	for i := range sums {
		entry := build.YMM()
		build.VBROADCASTSD(operand.Mem{Base: a, Disp: 8 * i}, entry)
		for v := range weighted {
			build.VFMADD231PD(weighted[v], entry, sums[i][v])
		}
	}
	build.LEAQ(at(a, width), a)
	build.LEAQ(at(b, width), b)
	build.ADDQ(operand.U8(8), weights)
	build.DECQ(rows)
	build.JNZ(operand.LabelRef("loop"))
	tile := load("tile")
	for i := range sums {
		for v, sum := range sums[i] {
			build.VMOVUPD(sum, operand.Mem{Base: tile, Disp: 8 * lanes * (2*i + v)})
		}
	}
	build.VZEROUPPER()
	build.RET()
}
