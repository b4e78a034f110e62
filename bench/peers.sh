#!/usr/bin/env bash
# bench/peers.sh DCBN PEERS [SEED]
#
# Times dcbn beside the scripts in the folder PEERS (../shared/peers), on data from
# its make_data.py, and scores the default graph. It needs hyperfine, and on the
# PATH the python and Rscript that PEERS/install.sh installs. bnlearn is given up
# after LIMIT seconds.
set -euo pipefail
dcbn=$(realpath "$1") peers=$(realpath "$2") seed=${3:-$RANDOM} limit=${LIMIT:-120}
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
export OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=1

field() { python -c "import json, sys; j = [json.loads(line) for line in sys.stdin]; print($1)"; }
best() { hyperfine -N --runs "$1" --export-json t.json "$2" >/dev/null 2>&1 && tr -d '\n' <t.json | field "round(1000 * j[0]['results'][0]['min'])"; }
floor() {
  for _ in 1 2 3 4 5; do OPENBLAS_NUM_THREADS=$1 python "$peers/floor.py" d.csv; done |
    field "round(1000 * min(r['read_s'] + r['transform_s'] + r['gram_s'] for r in j))"
}

echo "seed $seed; times in ms"
echo "| Columns × rows | floor, 1 BLAS thread | floor, 2 | paper's model | its peak MB | default | bnlearn | BIC over the true network's |"
echo "|---|---|---|---|---|---|---|---|"
paper="$dcbn fit d.csv --plain --marginal histogram --copula gaussian --search greedy -o m.json"
for size in 8x10000 28x1500 17x57000 100x10000 450x1250 1000x5000; do
  python "$peers/make_data.py" "${size#*x}" "${size%x*}" "$seed" d.csv
  row="| ${size/x/ × } | $(floor 1) | $(floor 2) | $(best 10 "$paper")"
  row+=" | $(($(/usr/bin/time -f %M $paper 2>&1 | tail -1) / 1024)) | $(best 10 "$dcbn fit d.csv --max-parents 4 -o m.json")"
  row+=" | $(best $((${size%x*} > 100 ? 1 : 3)) "timeout $limit Rscript $peers/peer_bnlearn.R d.csv r.csv hc-gram" || echo "over ${limit}000")"
  "$dcbn" graph m.json >found.csv
  echo "$row | $({ python "$peers/score.py" d.csv found.csv && python "$peers/score.py" d.csv d.edges.csv; } | field "round(j[0]['bic'] - j[1]['bic'])") |"
done
