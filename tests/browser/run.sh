#!/usr/bin/env bash
# Loads a report of each command in Chromium, where check.html inspects it.
# Usage: tests/browser/run.sh [PROGRAM]   (by default the one that tests/run.sh builds)
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
program=$(realpath "${1:-$root/build/release/bin/factome}")
"$root/.ci/install-packages" chromium fonts-dejavu-core

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
factome() { "$program" "$@" --quiet; }

# Simulates the input of a command, and gives its first two samples names that look like markup.
simulate() {
  factome simulate "$@" -o "data/$1"
  find "data/$1" \( -name '*.tsv' -o -name '*.seg' \) -exec sed -Ei \
    's/\b(sample|array|tumour)1\b/<script>/; s/\b(sample|array|tumour)2\b/A\&B "x"/' {} +
}

simulate efa
factome efa --calls data/efa/calls.tsv --sets data/efa/sets.gmt --expression data/efa/gain.tsv -o efa
simulate dlmm
factome dlmm --copy-number data/dlmm/copy_number.tsv --probes data/dlmm/probes.tsv \
  --expression data/dlmm/expression.tsv --genes data/dlmm/genes.tsv -o dlmm
simulate farms --tables
factome farms --intensities data/farms/intensities.tsv -o farms
simulate shave
factome shave --copy-number data/shave/copy_number.tsv --expression data/shave/expression.tsv -o shave
simulate cfa
factome cfa --targets data/cfa/targets.tsv --red data/cfa/red.tsv --green data/cfa/green.tsv -o cfa
simulate dosage
factome dosage --copy-number data/dosage/copy_number.seg --expression data/dosage/expression.tsv \
  --genes data/dosage/genes.tsv --sets data/dosage/sets.gmt --samples data/dosage/samples.tsv \
  --survival days,dead -o dosage

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync --allow-file-access-from-files
  --user-data-dir="$scratch/profile")
((EUID != 0)) || flags+=(--no-sandbox)
cp "$root/tests/browser/check.html" .
if ! timeout -k 2 60 chromium "${flags[@]}" --dump-dom "file://$scratch/check.html" >page 2>log; then
  cat log >&2
  exit 1
fi
grep -E '^[a-z]+ at [0-9]+ px: ' page | sort | tee verdicts
[[ $(grep -c ': passed$' verdicts) == 12 ]] # Six commands at two widths.
