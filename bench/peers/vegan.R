# Prints the CPU seconds of vegan's permutation test of every set against the samples' mean
# expression, with one set of 9,999 permutations. Usage: Rscript bench/peers/vegan.R EXPRESSION SETS
suppressMessages(library(vegan))
source("bench/peers/timing.R")

arguments <- commandArgs(trailingOnly = TRUE)
expression <- t(as.matrix(read.delim(arguments[1], row.names = 1)))
covariate <- rowMeans(expression, na.rm = TRUE)
expression <- apply(expression, 2, function(gene) replace(gene, is.na(gene), mean(gene, na.rm = TRUE)))
sets <- lapply(strsplit(readLines(arguments[2]), "\t"), function(cells) cells[-(1:2)])
cat(median_seconds(function() {
  orders <- permute::shuffleSet(nrow(expression), 9999)
  for (set in sets) anova(rda(expression[, set] ~ covariate), permutations = orders)
}))
