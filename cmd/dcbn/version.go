package main

import (
	"fmt"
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
		Run:     func(*cobra.Command, []string) { printf("%s\n", version()) },
	}
}

func version() string {
	return fmt.Sprintf("dcbn %s, model format %d, %s %s/%s", dcbn.Version(), model.Format,
		runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
