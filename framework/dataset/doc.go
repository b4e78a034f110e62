// Package dataset reads multivariate time series from files as their owners
// have them, and prepares them for modelling.
//
// Each format gives a table. Its time and sequence columns are found, its rows
// put in order, and its other numeric columns become the variables of a [Set].
// What cannot be read with certainty is refused, or pointed out in Set.Notes.
package dataset
