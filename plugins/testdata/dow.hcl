# A search among mixed Archimedean families, on the Dow.
variable "data" { default = "../../../shared/data" }

data {
  files = ["${var.data}/dow/dow.csv"]
}

model "archimedean" {
  copula "clayton" {}
  copula "gumbel" {}
  copula "frank" {}
  copula "joe" {}
  search "auto" { max_parents = 4 }
}

model "gaussian" {
  copula "gaussian" {}
}

evaluate "folds" { count = 5 }
