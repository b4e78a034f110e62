# Rscript bench/truth.R DCBN DATA
#
# Precision and recall of dcbn's default network and of bnlearn's hill climbing on
# every data set under DATA/truth. Both get normal scores and the same lags, and bnlearn
# four parents. NetSim's edges count as unordered pairs at any lag, DREAM4's as ordered
# pairs at any lag, and Finance's as ordered pairs with their lag.
suppressPackageStartupMessages(library(bnlearn))
args <- commandArgs(trailingOnly = TRUE)

ours <- function(path, lags) {
  model <- tempfile()
  system2(args[1], c("fit", shQuote(path), "--lags", paste(lags, collapse = ","), "-o", model), stderr = FALSE)
  read.csv(text = system2(args[1], c("graph", model), stdout = TRUE))
}

theirs <- function(path, lags) {
  table <- read.csv(path)
  z <- sapply(table[-1], function(x) qnorm(rank(x) / (length(x) + 1)))
  rows <- which(ave(table$sequence, table$sequence, FUN = seq_along) > max(lags))
  design <- as.data.frame(do.call(cbind, lapply(c(0, lags), function(lag) z[rows - lag, ])))
  names(design) <- outer(colnames(z), c(0, lags), paste, sep = "@")
  past <- names(design)[-seq_len(ncol(z))]
  found <- arcs(hc(design, score = "bic-g", maxp = 4, blacklist = expand.grid(from = names(design), to = past, stringsAsFactors = FALSE)))
  data.frame(from = sub("@.*", "", found[, 1]), to = sub("@.*", "", found[, 2]), lag = as.integer(sub(".*@", "", found[, 1])))
}

keys <- function(edges, kind) {
  if (kind == "finance-cpt") return(with(edges[edges$lag > 0, ], paste(from, to, lag)))
  edges <- edges[edges$from != edges$to, ]
  unique(with(edges, if (kind == "netsim") paste(pmin(from, to), pmax(from, to)) else paste(from, to)))
}

cat("| Data | dcbn precision | recall | F1 | bnlearn precision | recall | F1 |\n|---|---|---|---|---|---|---|\n")
report <- function(name, scores) cat("|", name, "|", paste(sprintf("%.2f", scores), collapse = " | "), "|\n")
all <- NULL
for (listed in list.files(file.path(args[2], "truth"), "-edges.csv$", recursive = TRUE, full.names = TRUE)) {
  path <- sub("-edges", "", listed)
  kind <- basename(dirname(path))
  truth <- keys(read.csv(listed), kind)
  scores <- unlist(lapply(c(ours, theirs), function(learn) {
    found <- keys(learn(path, if (grepl("lag123", path)) 1:3 else 1), kind)
    right <- sum(found %in% truth)
    c(right / max(length(found), 1), right / length(truth), 2 * right / (length(found) + length(truth)))
  }))
  report(paste(kind, sub(".csv", "", basename(path))), scores)
  all <- rbind(all, scores)
}
report("**mean**", colMeans(all))
