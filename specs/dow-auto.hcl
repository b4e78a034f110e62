# The Dow with everything chosen by validation, beside what risk desks use.
variable "data" { default = "../../shared/data" }

data {
  files = ["${var.data}/dow/dow.csv"]
}

model "auto" {
  auto         = true
  point_masses = false # as in the peers, an unchanged price is a return like any other
}

baseline "dcc" {}
baseline "dbn" {}
