// Command dcbn learns Dynamic Copula Bayesian Networks and puts them to work.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/dcbn/dcbn/internal/atomicfile"
	"github.com/dcbn/dcbn/internal/progress"
)

// misuse is a mistake on the command line, which exits with status 2.
type misuse struct{ error }

func misusef(format string, args ...any) error { return misuse{fmt.Errorf(format, args...)} }

func main() {
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
	os.Exit(execute())
}

func execute() int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	a := &app{}
	defer a.close()

	// Work that cannot be interrupted is abandoned: files are whole at all times.
	abandon := context.AfterFunc(ctx, func() {
		time.Sleep(600 * time.Millisecond)
		a.unwinding.Lock()
		atomicfile.Abandon()
		message{Kind: "error", Text: "interrupted"}.send()
		os.Exit(1)
	})
	defer abandon()
	m := &meter{shown: time.Now()}
	cmd, err := rootCommand(a).ExecuteContextC(progress.With(ctx, m.set))
	m.clear()
	if err = cmp.Or(err, stdout.err); err == nil {
		return 0
	}
	text := err.Error()
	if errors.Is(err, context.Canceled) {
		text = strings.Replace(text, context.Canceled.Error(), "interrupted", 1)
	}
	if _, wrong := errors.AsType[misuse](err); !wrong && a.started || stdout.err != nil {
		message{Kind: "error", Text: text}.send()
		return 1
	}
	message{Kind: "error", Text: text}.send()
	if !jsonMessages {
		note("See '%s --help'.", cmd.CommandPath())
	}
	return 2
}
