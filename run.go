package dcbn

import (
	"github.com/dcbn/dcbn/framework/host"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/spec"
)

// ReadSpec reads and checks a spec, and adds its plugins to the library.
func (l *Library) ReadSpec(path string, variables map[string]string) (*spec.Spec, error) {
	return spec.Read(path, variables, func(declared []host.Plugin) *model.Catalog {
		if len(declared) > 0 {
			l.Close()
			l.connect(declared)
		}
		return l.Catalog
	})
}
