# Prints the CPU seconds of data.table's fread on one thread. Usage: Rscript bench/peers/fread.R TABLE
source("bench/peers/timing.R")

path <- commandArgs(trailingOnly = TRUE)[1]
cat(median_seconds(function() data.table::fread(path, nThread = 1)))
