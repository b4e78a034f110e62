// Package plugins holds no code. Each folder beside it is a plugin, and its
// tests run them as dcbn does.
package plugins
