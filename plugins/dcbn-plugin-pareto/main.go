// Command dcbn-plugin-pareto serves the marginal pareto_tails.
package main

import "github.com/dcbn/dcbn/sdk/plugin"

func main() { plugin.Serve(paretoTails{}) }
