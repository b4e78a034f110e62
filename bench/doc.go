// Package bench times every command, family and file format. The scripts beside
// it time the peers. docs/performance.md has the commands and the figures.
package bench
