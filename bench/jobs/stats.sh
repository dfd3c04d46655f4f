#!/usr/bin/env bash
# GlobalANCOVA of one covariate in 250 sets against vegan. Sourced by bench/compare.

.ci/install-packages r-cran-vegan >&2
if [[ -n ${FACTOME_DATA:-} ]]; then
  files=("$FACTOME_DATA"/data/{pollack2002/expression.tsv.gz,calls-pollack2002/go250.gmt})
else
  "${factome:?}" simulate dosage --samples 41 --sets 250 -o "${work:?}/study" --force --quiet
  sed 's/\tG/\tgene/g; s/\tDRIVER/\tgene/g' "$work/study/sets.gmt" >"$work/study/by_id.gmt"
  files=("$work"/study/{expression.tsv,by_id.gmt})
fi
row "GlobalANCOVA, 250 sets, 9,999 permutations" vegan \
  "$(run_peer Rscript bench/peers/vegan.R "${files[@]}")" "$(our_seconds stats ancova "${files[@]}")"
