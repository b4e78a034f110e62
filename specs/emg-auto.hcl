# The experiment of emg.hcl with everything chosen by validation.
variable "data" { default = "../../shared/data" }

data {
  files   = ["${var.data}/emg/{subject}/{kind}/{action}.txt"]
  prepare = ["standardize_each"]
}

model "auto" {
  auto = true
}

baseline "dbn" {}

evaluate "leave_out" {
  tag = "subject"
  per = "action"
}
