// Package progress lets long work say how far it has come, through its context.
package progress
