package main

import (
	"sync"

	"github.com/dcbn/dcbn"
)

// app holds the flags and resources that all commands share.
type app struct {
	jobs       int
	pluginDirs []string
	// started says that the command line was understood.
	started bool
	opened  *dcbn.Library
	// unwinding is held by a command that must see an interruption through.
	unwinding sync.Mutex
	// cleanups run when the command has ended.
	cleanups []func()
}

func (a *app) close() {
	for _, cleanup := range a.cleanups {
		cleanup()
	}
}

// library returns the families, with the plugins that the user's flags reach.
func (a *app) library() *dcbn.Library {
	if a.opened == nil {
		a.opened = dcbn.Open(a.pluginDirs)
		a.cleanups = append(a.cleanups, a.opened.Close)
	}
	return a.opened
}
