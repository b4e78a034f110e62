// Package registry finds families by kind and name.
package registry
