# Prints the CPU seconds of one job of affy or preprocessCore. The chip's layout is not timed.
# Usage: Rscript bench/peers/affy.R justRMA|rma|mas5|quantiles|polish PROBE_MAP CEL...
suppressMessages(library(affy))
source("bench/peers/timing.R")

arguments <- commandArgs(trailingOnly = TRUE)
job <- arguments[1]
map <- read.delim(arguments[2])
files <- normalizePath(arguments[-(1:2)])
width <- affyio::read.celfile.header(files[1])[[2]][1]
cells <- cbind(pm = map$pm_x + width * map$pm_y + 1, mm = map$mm_x + width * map$mm_y + 1)
layout <- list2env(split.data.frame(cells, map$probeset))

if (job != "justRMA") batch <- ReadAffy(filenames = files, cdfname = "layout")
if (job %in% c("quantiles", "polish")) probes <- exprs(batch)[cells[, "pm"], ]
cat(median_seconds(switch(job,
  justRMA = function() suppressWarnings(just.rma(filenames = files, cdfname = "layout", verbose = FALSE)),
  rma = function() rma(batch, verbose = FALSE),
  mas5 = function() capture.output(mas5(batch)),
  quantiles = function() preprocessCore::normalize.quantiles(probes),
  polish = function() preprocessCore::subColSummarizeMedianpolishLog(probes, map$probeset)
)))
