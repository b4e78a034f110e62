// Command dcbn-plugin-archimedean serves the copulas clayton, gumbel, frank
// and joe.
package main

import (
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/plugin"
	"github.com/dcbn/dcbn/sdk/vine"
)

func main() { plugin.Serve(families()...) }

func families() []sdk.Family {
	return []sdk.Family{vine.New(clayton{}), vine.New(gumbel{}), vine.New(frank{}), vine.New(joe{})}
}

func info(name, summary string, options ...sdk.Option) sdk.Info {
	return sdk.Info{Kind: sdk.KindCopula, Name: name, Version: "1", Summary: summary, Options: options, Symmetric: true}
}
