#!/usr/bin/env bash
# The Affymetrix chain against affy and preprocessCore, on 6 arrays and on 60 made from them.
# Sourced by bench/compare.

.ci/install-packages r-bioc-affy libblas3 liblapack3 >&2
if [[ -n ${FACTOME_DATA:-} ]]; then
  folder=$FACTOME_DATA/data/affy-spikein-u95
  map=$folder/probe_map.tsv.gz cdf=$folder/HG_U95A.rebuilt.CDF.gz
  few=("$folder"/*.CEL.gz) few_label="6 gzipped text files"
else
  "${factome:?}" simulate farms --sets 12428 --probes 16 --arrays 6 -o "${work:?}/six" --force --quiet
  map=$work/six/probe_map.tsv cdf=$map
  few=("$work"/six/*.CEL) few_label="6 files"
fi
"${speed:?}" speed/farms multiply 60 "$work/sixty" "${few[@]}" 2>/dev/null
many=("$work"/sixty/*.CEL)

# preprocessCore cannot start its threads under OpenBLAS.
libraries=/usr/lib/$(g++ -print-multiarch)
time_affy() {
  R_LD_LIBRARY_PATH=$libraries/blas:$libraries/lapack:/usr/lib/R/lib \
    run_peer Rscript bench/peers/affy.R "$1" "$map" "${@:2}"
}
time_stage() { our_seconds farms "$1" "$cdf" "${many[@]}"; }

peer=$(time_affy justRMA "${many[@]}")
for preset in farms rma; do
  row "\`factome farms\`, 60 files, $preset" justRMA "$peer" \
    "$(command_seconds farms --preset "$preset" --cdf "$cdf" "${many[@]}")"
done
row "\`factome farms\`, $few_label" justRMA "$(time_affy justRMA "${few[@]}")" \
  "$(command_seconds farms --cdf "$cdf" "${few[@]}")"
row "FARMS, 60 arrays in memory" rma "$(time_affy rma "${many[@]}")" "$(time_stage process)"
row "quantile normalisation" preprocessCore "$(time_affy quantiles "${many[@]}")" "$(time_stage normalise_quantiles)"
row "median polish" preprocessCore "$(time_affy polish "${many[@]}")" "$(time_stage median_polish)"
row "MAS 5" mas5 "$(time_affy mas5 "${many[@]}")" "$(time_stage "process, mas5")"
