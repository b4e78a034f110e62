package main

import (
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// meter shows progress on standard error: as a bar on a terminal, which goes when
// its work is done, and otherwise as a line every ten seconds.
type meter struct {
	mu    sync.Mutex
	shown time.Time
	bars  *mpb.Progress
	bar   *mpb.Bar
	// announced says that a message has told of work that is not yet done.
	announced bool
}

func (m *meter) set(done, total int) {
	if done >= total && !jsonMessages {
		m.clear()
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	switch waited := time.Since(m.shown); {
	case jsonMessages:
		if waited > time.Second/4 || done >= total && m.announced {
			m.announce(done, total)
		}
	case m.bar != nil:
		m.bar.SetCurrent(int64(done))
	case waited > time.Second/4 && term.IsTerminal(int(os.Stderr.Fd())):
		m.bars = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(40))
		m.bar = m.bars.AddBar(int64(total), mpb.AppendDecorators(decor.CountersNoUnit("%d of %d")))
		m.bar.SetCurrent(int64(done))
	case waited > 10*time.Second:
		m.announce(done, total)
	}
}

func (m *meter) announce(done, total int) {
	message{Kind: "progress", Done: &done, Total: total}.send()
	m.shown = time.Now()
	m.announced = done < total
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
