// Package emit holds the pieces of assembly that all generators use.
package emit

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Function begins a kernel, whose pointers do not escape.
func Function(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

// Leave ends a kernel that has used whole vectors.
func Leave() {
	build.VZEROUPPER()
	build.RET()
}

// Argument loads an integer or a pointer.
func Argument(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// Scalar loads a float argument into all lanes.
func Scalar(name string) reg.VecVirtual { return Broadcast(build.Load(build.Param(name), build.XMM())) }

// At is the float64 at an index.
func At(base, index reg.Register) operand.Mem { return operand.Mem{Base: base, Index: index, Scale: 8} }

// Zero returns a new vector of zeros.
func Zero() reg.VecVirtual {
	v := build.YMM()
	build.VXORPD(v, v, v)
	return v
}

// Load returns a new vector of four values.
func Load(from operand.Mem) reg.VecVirtual {
	v := build.YMM()
	build.VMOVUPD(from, v)
	return v
}

// Broadcast returns a new vector with one value in all lanes.
func Broadcast(from operand.Op) reg.VecVirtual {
	v := build.YMM()
	build.VBROADCASTSD(from, v)
	return v
}
