#!/usr/bin/env bash
# bench/figures.sh [PEERS]
#
# Prints the tables of docs/performance.md, in milliseconds. It needs a python3 with pandas
# and pyarrow. With the folder of the peers' scripts it also runs peers.sh.
set -euo pipefail
peers=${1:+$(realpath "$1")}
cd "$(dirname "$0")"
export DCBN_BENCH_FILES=$(mktemp -d)
trap 'rm -r "$DCBN_BENCH_FILES"' EXIT
program=$DCBN_BENCH_FILES/dcbn
go build -o "$program" ../cmd/dcbn

heading() { printf '\n| %s | 6 × 2,000 | 24 × 10,000 | 24 × 100,000 |\n| --- | --- | --- | --- |\n' "$1"; }

# table TITLE PATTERN turns benchmarks named Group/SIZE/JOB into a row for each job.
table() {
  heading "$1"
  go test -run '^$' -bench "$2" -benchtime 200ms | awk '
    /ns\/op/ && split($1, name, "/") == 3 {
      job = name[3]; sub(/-[0-9]+$/, "", job); gsub(/_/, " ", job)
      if (!(job in row)) order[++jobs] = job
      row[job] = row[job] sprintf(" %g |", sprintf("%.2g", $3 / 1e6))
    }
    END { for (k = 1; k <= jobs; k++) print "| `" order[k] "` |" row[order[k]] }'
}

table dcbn 'Command//^(fit|score_m.json_(d|gaps).csv$|simulate|forecast_m|impute|risk|backtest|spectrum|run)'
table Go 'API//^(fit|score|forecast)$'
table Reading 'Format/x/^(csv|parquet|xlsx)$'
table 'Fit and score with' 'Family//^(copula_(student|clayton)|marginal_pareto|process_factor)'
heading Python && DCBN_BINARY=$program PYTHONPATH=../python:../sdk/python python3 package.py "$DCBN_BENCH_FILES"
if [[ $peers ]]; then
  echo && ./peers.sh "$program" "$peers" 102
fi
