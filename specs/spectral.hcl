# A sparse spectrum as a predictor of simulated fMRI, beside a network and a full
# autoregression of the same order. For the spectra themselves, see dcbn spectrum.
variable "data" { default = "../../shared/data" }

data {
  files = ["${var.data}/truth/netsim/sim3.csv"]
}

lags = [1, 2, 3, 4]

model "spectral" {
  plain = true
  marginal "normal" {}
  process "spectral" { order = 4 }
}

model "spectral on normal scores" {
  plain = true
  marginal "smooth" {}
  process "spectral" { order = 4 }
}

model "network" {}

baseline "tmvg" {}

evaluate "folds" { count = 5 }
