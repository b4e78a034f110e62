# The paper's second experiment: muscle activity, one model for each action.
variable "data" { default = "../../shared/data" }

data {
  files   = ["${var.data}/emg/{subject}/{kind}/{action}.txt"]
  prepare = ["standardize_each"]
}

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

evaluate "leave_out" {
  tag = "subject"
  per = "action"
}
