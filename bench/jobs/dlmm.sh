#!/usr/bin/env bash
# DLMM with one chain against DNAcopy's segmentation alone, and against the paper's plain sampler.
# Sourced by bench/compare.

.ci/install-packages r-bioc-dnacopy >&2
simulate() { "${factome:?}" simulate dlmm --chromosomes 22 --irregular --force --quiet "$@"; }
time_ours() { our_seconds dlmm "$@"; }

if [[ -n ${FACTOME_DATA:-} ]]; then
  cohort=Pollack
  files=("$FACTOME_DATA"/data/pollack2002/{copy_number.tsv.gz,probes.tsv,expression.tsv.gz})
else
  cohort="6,095 x 41"
  simulate --probes 6095 --samples 41 --period 150 --shift 0.4 --gene-spacing 1 -o "${work:?}/cohort"
  files=("$work"/cohort/{copy_number,probes,expression}.tsv)
fi
simulate --probes 440000 --samples 1 --period 8000 --frequency 1 --shift 0.3 \
  --gene-spacing 440000 -o "$work/dense"
dense=("$work"/dense/{copy_number,probes}.tsv)

peer=$(run_peer Rscript bench/peers/dnacopy.R "${files[@]}")
both=$(time_ours both_layers "${files[@]}")
row "DLMM, $cohort, layer 1" DNAcopy "$peer" "$(time_ours layer_1 "${files[@]}")"
row "DLMM, $cohort, both layers" DNAcopy "$peer" "$both"
row "DLMM, $cohort, both layers" "plain sampler" "$(repetitions=1 build_seconds bench dlmm plain "${files[@]}")" "$both"
row "DLMM, 440,000 probes, layer 1" DNAcopy "$(run_peer Rscript bench/peers/dnacopy.R "${dense[@]}")" \
  "$(time_ours layer_1 "${dense[@]}")"
