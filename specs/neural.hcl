# The paper's third experiment: calcium imaging, predicted half a second ahead.
variable "data" { default = "../../shared/data" }

data {
  files   = ["${var.data}/neural/mouse-cerebellum.csv"]
  prepare = ["detrend_each"]
  rate    = 66
}

lags = ["500ms"]

sweep "parents" { values = [0, 1, 2, 3, 4, 5] }

model "dcbn" {
  plain = true # as published: no seasons, filters or confounds
  marginal "histogram" { bins = 50 }
  copula "gaussian" {}
  scorer "bic" {}
  search "tabu" {
    max_parents = sweep.parents
    restarts    = 10
  }
}

baseline "dbn" { max_parents = sweep.parents }
baseline "tmvg" {}
baseline "mvg" {}
baseline "independent" {}

evaluate "folds" { count = 5 }

events { window = "2s" }
