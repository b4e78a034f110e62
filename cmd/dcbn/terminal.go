package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// printTable prints rows under a header. The first labels columns are text, and
// the others numbers.
func printTable(labels int, header table.Row, rows []table.Row) {
	t := table.NewWriter()
	t.Style().Options = table.OptionsNoBordersAndSeparators
	t.Style().Box.PaddingLeft, t.Style().Box.PaddingRight, t.Style().Format.Header = "", "  ", text.FormatDefault
	t.SuppressTrailingSpaces()
	var columns []table.ColumnConfig
	for k := labels; k < len(header); k++ {
		columns = append(columns, table.ColumnConfig{Number: k + 1, Align: text.AlignRight, AlignHeader: text.AlignRight})
	}
	t.SetColumnConfigs(columns)
	t.AppendHeader(header)
	t.AppendRows(rows)
	fmt.Println(t.Render())
}

// progress reports work on standard error: as a bar on a terminal, and
// otherwise as a line every ten seconds.
type progress struct {
	label    string
	mu       sync.Mutex
	reported time.Time
	bars     *mpb.Progress
	bar      *mpb.Bar
}

func newProgress(label string) *progress { return &progress{label: label, reported: time.Now()} }

func (p *progress) set(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch waited := time.Since(p.reported); {
	case p.bar != nil:
		p.bar.SetCurrent(int64(done))
	case waited > time.Second/4 && term.IsTerminal(int(os.Stderr.Fd())):
		p.bars = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(40))
		p.bar = p.bars.AddBar(int64(total), mpb.BarRemoveOnComplete(),
			mpb.PrependDecorators(decor.Name(p.label+" ")), mpb.AppendDecorators(decor.CountersNoUnit("%d of %d")))
	case waited > 10*time.Second:
		fmt.Fprintf(os.Stderr, "%s: %d of %d\n", p.label, done, total)
		p.reported = time.Now()
	}
}

func (p *progress) close() {
	if p.bar != nil {
		p.bar.Abort(true)
		p.bars.Wait()
	}
}
