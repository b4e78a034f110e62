package dataset_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset"
)

func BenchmarkRead(b *testing.B) {
	for _, size := range [][2]int{{8, 10_000}, {28, 1500}, {17, 57_000}, {450, 1250}, {1000, 5000}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 2))
			var text bytes.Buffer
			for range size[1] {
				for range size[0] {
					fmt.Fprintf(&text, "%.7g,", random.NormFloat64())
				}
				text.Bytes()[text.Len()-1] = '\n'
			}
			path := write(b, "d.csv", text.String())
			b.SetBytes(int64(text.Len()))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := dataset.Read([]string{path}, dataset.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
