// Package table holds results as typed columns, and writes them as CSV, as
// Parquet, or aligned for the eye. In CSV, text stays text when a spreadsheet
// opens it.
package table
