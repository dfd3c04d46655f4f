# Prints the CPU seconds of one way to select genes. sva is told that there is one hidden batch,
# which spares it the permutations that would count them.
# Usage: Rscript bench/peers/gene_selection.R limma|sva|svd EXPERIMENT
suppressMessages(library(limma))
source("bench/peers/timing.R")
source("bench/peers/experiment_file.R")

arguments <- commandArgs(trailingOnly = TRUE)
experiment <- read_experiment(arguments[2])
values <- experiment$values
design <- experiment$design
if (arguments[1] == "sva") suppressMessages(library(sva))
jobs <- list(
  limma = function() eBayes(lmFit(values, design)),
  sva = function() {
    capture.output(hidden <- sva(values, design, design[, 1, drop = FALSE], n.sv = 1)$sv)
    eBayes(lmFit(values, cbind(design, hidden)))
  },
  svd = function() apply(svd(values)$u, 2, sort)
)
cat(median_seconds(jobs[[arguments[1]]]))
