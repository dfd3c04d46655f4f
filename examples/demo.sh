#!/usr/bin/env bash
# Builds factome, simulates a cohort of tumours with planted drivers, and analyses it.
set -euo pipefail
cd "$(dirname "$0")/.."
.ci/install-packages

cmake --preset program --log-level=WARNING
cmake --build --preset program --target factome_program
factome=build/program/bin/factome
data=build/demo/data
results=build/demo/study

"$factome" simulate dosage -o "$data" --force
"$factome" dosage --copy-number "$data/copy_number.seg" --expression "$data/expression.tsv" \
  --genes "$data/genes.tsv" --sets "$data/sets.gmt" --samples "$data/samples.tsv" \
  --survival days,dead -o "$results" --force

echo
echo 'The four planted drivers, and their ranks among all genes:'
awk -F '\t' '$7 ~ /^DRIVER/ { printf "  %s on chromosome %-2s  rank %-3d q = %.2g\n", $7, $8, NR - 1, $3 }' \
  "$results/ranking.tsv"
echo 'The sets whose expression follows their first factor most; "driven" was planted:'
awk -F '\t' 'NR > 1 && NR <= 4 { printf "  %-8s F = %-5.1f q = %.2g\n", $1, $3, $5 }' "$results/association.tsv"
echo
echo "The results are in $PWD/$results, and the program is $PWD/$factome"
