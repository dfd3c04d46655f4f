# Prints the CPU seconds of DNAcopy's segment() at its defaults. Smoothing is not timed.
# Usage: Rscript bench/peers/dnacopy.R COPY_NUMBER PROBES   (rows in the same, genome order)
suppressMessages(library(DNAcopy))
source("bench/peers/timing.R")

arguments <- commandArgs(trailingOnly = TRUE)
ratios <- as.matrix(read.delim(arguments[1], row.names = 1))
chromosomes <- read.delim(arguments[2])$chromosome
numbers <- match(chromosomes, unique(chromosomes))
profiles <- smooth.CNA(CNA(ratios, numbers, seq_len(nrow(ratios)), presorted = TRUE))
set.seed(1)
cat(median_seconds(function() segment(profiles, verbose = 0)))
