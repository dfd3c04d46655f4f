# Replaces each experiment of bench/cfa_accuracy.cpp by limma's q-values.
# Usage: Rscript bench/peers/limma_q.R FOLDER
suppressMessages(library(limma))
source("bench/peers/experiment_file.R")

for (path in list.files(commandArgs(trailingOnly = TRUE), full.names = TRUE)) {
  experiment <- read_experiment(path)
  fit <- suppressWarnings(eBayes(lmFit(experiment$values, experiment$design)))
  writeBin(p.adjust(fit$p.value[, ncol(experiment$design)], "BH"), path)
}
