// Package relation finds the columns that have no density of their own: constants, and
// linear functions of others.
package relation
