# Writes the 40 tumours of the Bioconductor package bladderbatch as a matrix.
# Usage: Rscript bench/peers/bladder.R OUTPUT
suppressMessages(library(Biobase))
data(bladderdata, package = "bladderbatch")
tumours <- exprs(bladderEset)[, pData(bladderEset)$cancer == "Cancer"]
write.table(tumours, commandArgs(trailingOnly = TRUE), sep = "\t", quote = FALSE, col.names = NA)
