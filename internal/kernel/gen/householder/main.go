// Command householder generates the row kernel of package householder.
package main

import (
	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	b.ConstraintExpr("!purego")
	b.TEXT("sweepAVX2", b.NOSPLIT, "func(row, v, w, u, product *float64, n int, vi, wi, ui float64) float64")
	b.Pragma("noescape")
	i, n := b.GP64(), b.Load(b.Param("n"), b.GP64())
	vector := func(name string) operand.Mem {
		return operand.Mem{Base: b.Load(b.Param(name), b.GP64()), Index: i, Scale: 8}
	}
	scalar := func(name string) reg.VecVirtual {
		wide := b.YMM()
		b.VBROADCASTSD(b.Load(b.Param(name), b.XMM()), wide)
		return wide
	}
	row, v, w, u, product := vector("row"), vector("v"), vector("w"), vector("u"), vector("product")
	vi, wi, ui := scalar("vi"), scalar("wi"), scalar("ui")
	dots := [2]reg.VecVirtual{b.YMM(), b.YMM()}
	for _, dot := range dots {
		b.VXORPD(dot, dot, dot)
	}
	b.XORQ(i, i)
	b.Label("next")
	for half, dot := range dots {
		at, entry, sum := 32*half, b.YMM(), b.YMM()
		b.VMOVUPD(row.Offset(at), entry)
		b.VFNMADD231PD(w.Offset(at), vi, entry)
		b.VFNMADD231PD(v.Offset(at), wi, entry)
		b.VFMADD231PD(u.Offset(at), entry, dot)
		b.VMOVUPD(product.Offset(at), sum)
		b.VFMADD231PD(entry, ui, sum)
		b.VMOVUPD(entry, row.Offset(at))
		b.VMOVUPD(sum, product.Offset(at))
	}
	b.ADDQ(operand.U8(8), i)
	b.CMPQ(i, n)
	b.JL(operand.LabelRef("next"))
	total := b.XMM()
	b.VADDPD(dots[0], dots[1], dots[0])
	b.VEXTRACTF128(operand.U8(1), dots[0], total)
	b.VADDPD(dots[0].AsX(), total, total)
	b.VHADDPD(total, total, total)
	b.VZEROUPPER()
	b.Store(total, b.ReturnIndex(0))
	b.RET()
	b.Generate()
}
