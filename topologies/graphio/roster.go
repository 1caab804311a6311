package graphio

import (
	"hash/maphash"
	"runtime"
)

// A roster numbers names by their first appearance. Cache misses are its whole
// cost: a map has three a name, one after another, and this has one, which warm overlaps.
type roster struct {
	names []string
	slots []slot // open addressing, at most half full
}

type slot struct {
	hash   uint32
	next   int32 // the node plus 1, or 0 if the slot is free
	length uint8 // of a name that fits in short, else 0
	short  [23]byte
}

// rosterBytes is the most that a name costs beyond its text, while the slots grow.
const rosterBytes = 250

// A mention is a name whose hash has been worked out, perhaps on another thread.
type mention struct{ hash, length uint32 }

var nameSeed = maphash.MakeSeed()

func hashName(name []byte) uint32 { return uint32(maphash.Bytes(nameSeed, name)) }

func (r *roster) node(name []byte) int32 { return r.hashedNode(name, hashName(name)) }

func (r *roster) hashedNode(name []byte, hash uint32) int32 {
	if 2*len(r.names) >= len(r.slots) {
		r.grow()
	}
	s := r.find(name, hash)
	if s.next == 0 {
		r.names = append(r.names, string(name))
		if s.hash, s.next = hash, int32(len(r.names)); len(name) <= len(s.short) {
			s.length = uint8(copy(s.short[:], name))
		}
	}
	return s.next - 1
}

func (r *roster) has(name []byte) bool {
	return r.slots != nil && r.find(name, hashName(name)).next != 0
}

// find returns the slot that holds a name, or the free one where it belongs.
func (r *roster) find(name []byte, hash uint32) *slot {
	for at, mask := hash, uint32(len(r.slots)-1); ; at++ {
		s := &r.slots[at&mask]
		if s.next == 0 || s.hash == hash && (s.length > 0 && string(s.short[:s.length]) == string(name) || r.names[s.next-1] == string(name)) {
			return s
		}
	}
}

// warm brings into the cache the slots of names that are about to be looked up.
func (r *roster) warm(mentions []mention) {
	if r.slots == nil {
		return
	}
	var loaded uint32
	for _, m := range mentions {
		loaded |= r.slots[m.hash&uint32(len(r.slots)-1)].hash
	}
	runtime.KeepAlive(loaded)
}

func (r *roster) grow() {
	old := r.slots
	r.slots = make([]slot, max(64, 2*len(old)))
	mask := uint32(len(r.slots) - 1)
	for _, s := range old {
		if s.next != 0 {
			at := s.hash
			for r.slots[at&mask].next != 0 {
				at++
			}
			r.slots[at&mask] = s
		}
	}
}
