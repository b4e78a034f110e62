// Package scorers holds the built-in ways to weigh fit against complexity.
package scorers
