#!/usr/bin/env bash
# The calibrated rule against limma, alone and after sva, and the paper's rule against R's svd and
# sorts, on simulated ratios with a hidden batch and unequal arrays. Sourced by bench/compare.

.ci/install-packages r-bioc-limma r-bioc-sva >&2
time_ours() { our_seconds cfa "$1/$2" "${work:?}/experiment"; }
time_peer() { run_peer Rscript bench/peers/gene_selection.R "$1" "$work/experiment"; }

for size in 18000x22 50000x500; do
  calibrated=$(time_ours calibrated $size)
  row "CFA, ${size/x/ x }" limma "$(time_peer limma)" "$calibrated"
  row "CFA, ${size/x/ x }" "sva and limma" "$(time_peer sva)" "$calibrated"
  row "CFA, ${size/x/ x }, the paper's rule" "svd and sorts" "$(time_peer svd)" "$(time_ours paper $size)"
done
rm "$work/experiment"
