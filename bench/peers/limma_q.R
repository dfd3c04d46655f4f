# Replaces each experiment of bench/cfa_accuracy.cpp by limma's q-values.
# Usage: Rscript bench/peers/limma_q.R FOLDER
suppressMessages(library(limma))

read_matrix <- function(stream) {
  size <- readBin(stream, "double", 2)
  matrix(readBin(stream, "double", prod(size)), size[1])
}
for (path in list.files(commandArgs(trailingOnly = TRUE), full.names = TRUE)) {
  stream <- file(path, "rb")
  values <- read_matrix(stream)
  design <- read_matrix(stream)
  close(stream)
  fit <- eBayes(lmFit(values, design))
  writeBin(p.adjust(fit$p.value[, ncol(design)], "BH"), path)
}
