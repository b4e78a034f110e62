// Package kind finds what a column can hold: its bounds, its grid and its point masses.
package kind
