// Package wire is the protocol that package plugin serves and dcbn calls. The
// author of a family has no use for it.
package wire

//go:generate sh generate.sh
