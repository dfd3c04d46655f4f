#!/usr/bin/env bash
# Reading and writing a table against fread, and segments to genes against bedtools.
# Sourced by bench/compare.

.ci/install-packages r-cran-data.table bedtools >&2
files=("${work:?}"/{table.tsv,segments.seg,genes.tsv})
if [[ -n ${FACTOME_DATA:-} ]]; then
  # Both programs read plain text.
  zcat "$FACTOME_DATA/data/tcga-crc/data_cna_hg19.seg.gz" >"$work/tumours.seg"
  files=("${files[0]}" "$work/tumours.seg" "$FACTOME_DATA/data/tcga-crc/probes.tsv")
fi
time_ours() { our_seconds io "$1" "${files[@]}"; }

reading=$(time_ours read)
peer=$(run_peer Rscript bench/peers/fread.R "${files[0]}")
row "reading 80 MB" fread "$peer" "$reading"
row "writing them" "fread, reading" "$peer" "$(time_ours write)"

ours=$(time_ours segments_to_genes)
as_bed() { awk -v OFS='\t' 'NR > 1 { print ($2 == 23 ? "X" : $2), $3 - 1, $4, $1, $NF }' "$1"; }
as_bed "${files[1]}" >"$work/segments.bed"
as_bed "${files[2]}" >"$work/genes.bed"
peer=$(cpu_seconds bedtools intersect -wo -a "$work/genes.bed" -b "$work/segments.bed")
row "575 tumours, from segments to genes" "bedtools intersect" "$peer" "$ours"
