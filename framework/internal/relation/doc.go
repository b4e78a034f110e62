// Package relation finds the rules that columns keep in every row. A Derivation carries a column that has no density of
// its own: a constant, or a linear function of others. A Rule keeps a column above or below others, or its own past.
package relation
