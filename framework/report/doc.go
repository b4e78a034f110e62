// Package report writes one HTML file that needs no network. The page holds its data as JSON, and the scripts under
// page/ draw every figure as SVG, with Observable Plot and D3.
package report
