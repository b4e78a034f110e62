package spec

import "reflect"

// Grammar holds the types that a spec's top level, a model and a baseline decode into.
var Grammar = struct{ Head, File, Model, Baseline reflect.Type }{
	reflect.TypeFor[head](), reflect.TypeFor[file](), reflect.TypeFor[modelBlock](), reflect.TypeFor[baselineBlock](),
}
