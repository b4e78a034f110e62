// Package scenario draws and summarises the futures of a model under assumptions, for
// forecasts and for risk.
package scenario
