// Command dcbn learns Dynamic Copula Bayesian Networks and puts them to work.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn/internal/progress"
)

// commands holds a constructor from each command's file.
var commands []func(*app) *cobra.Command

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
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	a := &app{}
	defer a.close()

	started := false
	root := &cobra.Command{
		Use:           "dcbn",
		Short:         "Learn the joint density and the dependence graph of time series that are not Gaussian",
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if a.jobs < 0 {
				return misusef("--jobs must be positive, not %d", a.jobs)
			}
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			runtime.GOMAXPROCS(a.jobs)
			started = true
			return nil
		},
	}
	root.PersistentFlags().IntVar(&a.jobs, "jobs", 0, "cores to use (default all)")
	root.PersistentFlags().StringArrayVar(&a.pluginDirs, "plugin-dir", nil, "look for plugins in this `folder` too")
	for _, command := range commands {
		root.AddCommand(command(a))
	}

	// Work that cannot be interrupted is abandoned: files are whole at all times.
	abandon := context.AfterFunc(ctx, func() {
		time.Sleep(600 * time.Millisecond)
		a.unwinding.Lock()
		fmt.Fprintln(os.Stderr, "dcbn: interrupted")
		os.Exit(1)
	})
	defer abandon()
	m := &meter{shown: time.Now()}
	cmd, err := root.ExecuteContextC(progress.With(ctx, m.set))
	m.clear()
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New(strings.Replace(err.Error(), context.Canceled.Error(), "interrupted", 1))
	}
	fmt.Fprintln(os.Stderr, "dcbn:", err)
	if _, wrong := errors.AsType[misuse](err); wrong || !started {
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", cmd.CommandPath())
		return 2
	}
	return 1
}
