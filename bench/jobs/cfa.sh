#!/usr/bin/env bash
# The calibrated rule against limma, alone and after sva, and the paper's rule against R's svd and
# sorts, on simulated ratios with a hidden batch and unequal arrays. Sourced by bench/compare.

.ci/install-packages r-bioc-limma r-bioc-sva >&2
time_ours() { our_seconds "${bin:?}/bench_cfa" --benchmark_filter="$1/$2/batch" "${work:?}/experiment"; }
time_peer() { run_peer Rscript bench/peers/gene_selection.R "$1" "$work/experiment"; }

table_head job peer
for size in 18000x22 180000x22 50000x500; do
  calibrated=$(time_ours calibrated $size)
  table_row "${size/x/ x }, against limma" "$(time_peer limma)" "$calibrated"
  table_row "${size/x/ x }, against sva and limma" "$(time_peer sva)" "$calibrated"
  table_row "${size/x/ x }, paper's rule against svd and sorts" "$(time_peer svd)" \
    "$(time_ours paper $size)"
done
rm "$work/experiment"
