package dcbn

import (
	"embed"
	"io/fs"
)

//go:embed LICENSE go.mod go.sum internal/num/*.go internal/num/*.s internal/parallel/*.go
//go:embed sdk/*.go sdk/fastmath/*.go sdk/fastmath/*.s
//go:embed sdk/plugin/*.go internal/wire/*.go sdk/sdktest/*.go sdk/vine/*.go
//go:embed sdk/python/dcbn_plugin/*.py sdk/python/dcbn_plugin/*.pyi sdk/python/dcbn_plugin/py.typed
var source embed.FS

// SDKSource returns as much of this module as a plugin needs to be built.
func SDKSource() fs.FS { return source }
