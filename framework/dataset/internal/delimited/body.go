package delimited

import (
	"bytes"
	"runtime"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/parallel"
)

const (
	pieceBytes    = 64 << 10
	maxEmptyCells = 1 << 22
	errEmptyCells = frame.Limit("4 million cells in blank or short lines; remove those lines")
)

// body gathers the rows of a table.
type body struct {
	rowParser
	// slots counts the lines so far, and capacity those there is room for.
	slots, capacity int
	skipped         []int
	bad             map[int]badCell
}

// read parses block and then the rest of the source, which is about size bytes
// in all. One goroutine fetches the next block while the others parse. If a
// line that is no row comes first, read returns the text from there on.
func (b *body) read(s *source, block []byte, size int64) (rest []byte, err error) {
	var spare []byte
	var consumed int64
	for len(block) > 0 {
		pieces, slots := b.cut(block)
		if err := frame.CheckSize(slots, len(b.columns)); err != nil {
			return nil, err
		}
		consumed += int64(len(block))
		if s.done {
			size = consumed
		}
		// Each line gets a slot in every column, however short it is.
		if int64(slots)*int64(len(b.columns)) > maxEmptyCells+consumed {
			return nil, errEmptyCells
		}
		b.reserve(slots, consumed, size)
		fetch := int64(8 * pieceBytes * min(runtime.GOMAXPROCS(0), 16))
		if size > consumed {
			fetch = min(fetch, size-consumed+1)
		}
		err := parallel.For(len(pieces)+1, func(k int) (err error) {
			if k == 0 {
				spare, err = s.next(spare[:0], int(fetch))
			} else {
				b.parse(&pieces[k-1])
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		for k, w := range pieces {
			b.slots, b.skipped = w.slot, append(b.skipped, w.skipped...)
			for j, bad := range w.bad {
				if _, seen := b.bad[j]; !seen {
					b.bad[j] = bad
				}
			}
			if w.stopped {
				after := len(w.text) + len(block) - pieceEnd(block, k)
				return slices.Concat(block[len(block)-after:], spare), nil
			}
		}
		block, spare = spare, block
	}
	return nil, nil
}

// pieceEnd returns the end of the line that piece k of a block reaches into.
func pieceEnd(block []byte, k int) int {
	at := min(len(block), (k+1)*pieceBytes) - 1
	return at + bytes.IndexByte(block[at:], '\n') + 1
}

// cut divides a block into pieces, and returns the number of slots after it.
func (b *body) cut(block []byte) (pieces []piece, slots int) {
	slots = b.slots
	for start := 0; start < len(block); {
		end := pieceEnd(block, len(pieces))
		pieces = append(pieces, piece{text: block[start:end], slot: slots})
		slots += bytes.Count(block[start:end], newline)
		start = end
	}
	return pieces, slots
}

// reserve makes room for the slots, and for as many more as the unread bytes
// suggest.
func (b *body) reserve(slots int, consumed, size int64) {
	if slots <= b.capacity {
		return
	}
	switch {
	case size == consumed:
		b.capacity = slots
	case size < consumed:
		b.capacity = slots + slots/2
	default:
		// Short lines at the start must not claim more than a digit a cell would.
		expected := 1.03 * float64(slots) * float64(size) / float64(consumed)
		b.capacity = max(slots+slots/16, int(min(expected, float64(size)/float64(2*len(b.columns)))))
	}
	parallel.Each(len(b.columns), func(j int) {
		if c := &b.columns[j]; b.keepsGiven {
			c.given = resize(c.given[:b.slots], b.capacity)
		}
		if c := &b.columns[j]; c.kind == number {
			c.numbers = resize(c.numbers[:b.slots], b.capacity)
		} else {
			c.text = resize(c.text[:b.slots], b.capacity)
		}
	})
}

func resize[T any](old []T, n int) []T {
	resized := make([]T, n)
	copy(resized, old)
	return resized
}

// compact removes the skipped slots, which are in rising order.
func compact[T any](slots []T, skipped []int) []T {
	if len(skipped) == 0 {
		return slots
	}
	n := skipped[0]
	for k, slot := range skipped {
		end := len(slots)
		if k+1 < len(skipped) {
			end = skipped[k+1]
		}
		n += copy(slots[n:], slots[slot+1:end])
	}
	return slots[:n]
}
