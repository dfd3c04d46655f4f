#!/usr/bin/env bash
# Builds factome, simulates a cohort, and ranks its gene sets by factor analysis.
set -euo pipefail
cd "$(dirname "$0")/.."
.ci/install-packages

cmake --preset program --log-level=WARNING
cmake --build --preset program --target factome_program
factome=build/program/bin/factome
data=build/demo/data
results=build/demo/efa

"$factome" simulate efa -o "$data" --force
"$factome" efa --loss "$data/loss.tsv" --normal "$data/normal.tsv" --gain "$data/gain.tsv" \
  --probes "$data/probes.tsv" --sets "$data/sets.gmt" -o "$results" --force

echo
echo 'The sets named "driven" follow hidden factors, and should lead the ranking:'
awk -F '\t' '{ printf "  %-10s %5s  %s\n", $1, $2, $5 }' "$results/sets.tsv"
echo
echo "The results are in $PWD/$results, and the program is $PWD/$factome"
