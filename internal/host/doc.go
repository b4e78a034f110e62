// Package host finds plugins, runs them, and presents their families through
// the contracts of package sdk.
package host
