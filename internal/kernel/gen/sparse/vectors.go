package main

import (
	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func scalar(name string) reg.VecVirtual { return broadcast(b.Load(b.Param(name), b.XMM())) }

// everyStride runs body with i = 0, stride, .. below the argument n.
func everyStride(stride int, body func(i reg.Register)) {
	i := b.GP64()
	b.XORQ(i, i)
	while(i, argument("n"), func() {
		body(i)
		b.ADDQ(operand.U8(stride), i)
	})
}

func addScaled() {
	function("addScaledAVX2", "func(y, x *float64, n int, scale, shift float64) (squares, total float64)")
	y, x, scale, shift := argument("y"), argument("x"), scalar("scale"), scalar("shift")
	squares, totals := [2]reg.VecVirtual{zero(), zero()}, [2]reg.VecVirtual{zero(), zero()}
	everyStride(8, func(i reg.Register) {
		for h := range 2 {
			v := load(indexed(y, i, 8, 32*h), 4)
			b.VFMADD231PD(indexed(x, i, 8, 32*h), scale, v)
			b.VADDPD(shift, v, v)
			store(v, indexed(y, i, 8, 32*h), 4)
			b.VFMADD231PD(v, v, squares[h])
			b.VADDPD(v, totals[h], totals[h])
		}
	})
	for k, halves := range [][2]reg.VecVirtual{squares, totals} {
		b.VADDPD(halves[0], halves[1], halves[0])
		b.Store(total(halves[0]), b.ReturnIndex(k))
	}
	leave()
}

func gram() {
	function("gramAVX2", "func(out *[5][4]float64, x, y *float64, n int)")
	out, x, y := argument("out"), argument("x"), argument("y")
	var even, odd [5]reg.VecVirtual // two sets of sums, or each row would wait for the last
	for k := range even {
		even[k], odd[k] = zero(), zero()
	}
	everyStride(8, func(i reg.Register) {
		for h, sums := range [][5]reg.VecVirtual{even, odd} {
			v := load(indexed(y, i, 8, 32*h), 4)
			for k := range 4 {
				b.VFMADD231PD(broadcast(indexed(x, i, 8, 32*h+8*k)), v, sums[k])
			}
			b.VADDPD(v, sums[4], sums[4])
		}
	})
	for k, row := range even {
		b.VADDPD(odd[k], row, row)
		b.VADDPD(at(out, 32*k), row, row)
		store(row, at(out, 32*k), 4)
	}
	leave()
}

func combine() {
	function("combineAVX2", "func(dst, base, x *float64, n int, keep float64, c *[5][4]float64)")
	dst, base, x, keep, c := argument("dst"), argument("base"), argument("x"), scalar("keep"), argument("c")
	var rows [5]reg.VecVirtual
	for k := range rows {
		rows[k] = load(at(c, 32*k), 4)
	}
	everyStride(4, func(i reg.Register) {
		v := load(indexed(base, i, 8, 0), 4)
		b.VFMADD213PD(rows[4], keep, v)
		for k := range 4 {
			b.VFMADD231PD(broadcast(indexed(x, i, 8, 8*k)), rows[k], v)
		}
		store(v, indexed(dst, i, 8, 0), 4)
	})
	leave()
}

func prefetch() {
	function("prefetch", "func(first, last uintptr)")
	line, last := argument("first"), argument("last")
	b.ANDQ(operand.I8(-64), line)
	b.Label("next")
	b.PREFETCHT0(at(line, 0))
	b.ADDQ(operand.U8(64), line)
	b.CMPQ(line, last)
	b.JLS(operand.LabelRef("next"))
	b.RET()
}
