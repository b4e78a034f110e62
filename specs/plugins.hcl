# Families from plugins, against the built-in ones. From the repository's root:
#
#   go build -o bin/ ./plugins/...
#   DCBN_PLUGIN_PATH=bin dcbn run specs/plugins.hcl

plugin "archimedean" {} # path = "..." says where it is, and sha256 = "..." pins it
plugin "pareto" {}
plugin "ebic" {}

data {
  files = ["seattle-weather.csv"]
}

model "gaussian" {}

model "frank" {
  copula "frank" {}
}

# Each variable takes the copula that scores best.
model "mixed" {
  marginal "pareto_tails" { tail = 0.05 }
  copula "gaussian" {}
  copula "clayton" {}
  copula "gumbel" {}
  copula "frank" {}
  copula "joe" {}
  scorer "ebic" { gamma = 0.5 }
}

baseline "dbn" {}
