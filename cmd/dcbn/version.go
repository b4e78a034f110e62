package main

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/model"
)

func versionCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  dcbn version",
		Args:    cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			printf("dcbn %s, model format %d, %s %s/%s\n", dcbn.Version(), model.Format,
				runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	}
}
