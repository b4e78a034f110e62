// Package first runs what version 1 of the season filter fitted, so that stored models answer as they did. It fits
// nothing, and must not change.
package first
