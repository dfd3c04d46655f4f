#!/usr/bin/env bash
# Factor analysis of hard calls against mirt: one start, initialisation included.
# Sourced by bench/compare.

rscript=$(conda_peer r-mirt)/Rscript
for size in "41 50" "500 100" "5000 100"; do
  read -r samples features <<<"$size"
  for factors in 1 2; do
    if [[ -n ${FACTOME_DATA:-} ]]; then
      calls=$(echo "$FACTOME_DATA/reference/efa/bench/n$samples-p$features-m$factors".tsv*)
    else
      "${factome:?}" simulate efa --samples "$samples" --features "$features" \
        --factors "$factors" --sets 1 -o "${work:?}/efa" --force --quiet
      calls=$work/efa/calls.tsv
    fi
    peer=$(run_peer "$rscript" bench/peers/mirt.R "$calls" "$factors")
    row "EFA, $samples samples x $features, m = $factors" mirt "$peer" "$(our_seconds efa file "$calls" "$factors")"
  done
done
