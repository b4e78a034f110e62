// Package chain runs a model's filters, each on the residuals of the one before.
package chain
