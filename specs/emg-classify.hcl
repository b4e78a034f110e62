# Which of twenty actions is a new subject performing, and is it aggressive?
# The recordings are not standardised, since their scale tells most.
variable "data" { default = "../../shared/data" }

data {
  files = ["${var.data}/emg/{subject}/{kind}/{action}.txt"]
}

model "paper" {
  preset = "paper"
}

# Smooth marginals, and a t copula for the bursts of activity.
model "student" {
  plain = true
  copula "student" {}
  search "greedy" { shortlist = 0 }
}

baseline "dbn" {}

evaluate "leave_out" { tag = "subject" }

classify {
  label  = "action"
  coarse = "kind"
}
