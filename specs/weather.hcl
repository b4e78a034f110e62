# Seattle's daily weather, 2012 to 2015 (NOAA, public domain).
# It is dry on 57% of the days, which no Gaussian model can say.
data {
  files = ["seattle-weather.csv"]
}

sweep "parents" { values = [0, 1, 2, 4] }

model "dcbn" {
  max_parents = sweep.parents
}

model "auto" {
  auto = true
}

baseline "dbn" { max_parents = sweep.parents }
baseline "tmvg" {}
baseline "mvg" {}
baseline "independent" {}

evaluate "folds" { count = 5 }

bootstrap { count = 50 }
