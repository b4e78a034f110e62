//go:build !amd64 || purego

package num

var tiles, bestTile = []tile{plainTile}, tile(plainTile)
