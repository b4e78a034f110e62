// Package report writes one HTML file that needs no network. The page holds its
// data as JSON, and its scripts draw every figure as SVG.
package report
