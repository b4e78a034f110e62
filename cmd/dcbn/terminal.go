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
	t.Style().Box.PaddingLeft = ""
	t.Style().Box.PaddingRight = "  "
	t.Style().Format.Header = text.FormatDefault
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

// meter shows progress on standard error: as a bar on a terminal, which goes when
// its work is done, and otherwise as a line every ten seconds.
type meter struct {
	mu    sync.Mutex
	shown time.Time
	bars  *mpb.Progress
	bar   *mpb.Bar
}

func (m *meter) set(done, total int) {
	if done >= total {
		m.clear()
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	switch waited := time.Since(m.shown); {
	case m.bar != nil:
		m.bar.SetCurrent(int64(done))
	case waited > time.Second/4 && term.IsTerminal(int(os.Stderr.Fd())):
		m.bars = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(40))
		m.bar = m.bars.AddBar(int64(total), mpb.AppendDecorators(decor.CountersNoUnit("%d of %d")))
		m.bar.SetCurrent(int64(done))
	case waited > 10*time.Second:
		fmt.Fprintf(os.Stderr, "dcbn: %d of %d\n", done, total)
		m.shown = time.Now()
	}
}

func (m *meter) clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.bar != nil {
		m.bar.Abort(true)
		m.bars.Wait()
		m.bar = nil
	}
}
