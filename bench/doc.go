// Package bench times every command, family and file format. The scripts beside it time large jobs and the peers, and
// measure the figures that the peers' suites do not. The manual has the commands and the figures.
package bench
