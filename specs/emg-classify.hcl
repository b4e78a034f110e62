# Which of twenty actions is a new subject performing, and is it aggressive?
# The recordings are not standardised, since their scale tells most.
variable "data" { default = "../../shared/data" }

data {
  files = ["${var.data}/emg/{subject}/{kind}/{action}.txt"]
}

model "paper" {
  preset = "paper"
}

# Smooth marginals carry over to a new subject better than bins do, and the t
# copula describes bursts of activity.
model "dcbn" {
  copula "student" {}
  search "greedy" { shortlist = 0 }
}

baseline "dbn" {}

evaluate "leave_out" { tag = "subject" }

classify {
  label  = "action"
  coarse = "kind"
}
