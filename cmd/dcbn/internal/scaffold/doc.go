// Package scaffold writes the project of a new plugin, with a small working
// family to replace and a copy of the SDK to build against.
package scaffold
