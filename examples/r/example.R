# Calls a planted gain, and shows what becomes of bad input and of Ctrl-C.
# Usage, from the top of the project: Rscript examples/r/example.R   (needs RcppEigen 0.3.4)
Sys.setenv(PKG_CPPFLAGS = paste0("-I", shQuote(normalizePath("include"))),
           PKG_CXXFLAGS = "-Wno-ignored-attributes", PKG_LIBS = "-pthread")
Rcpp::sourceCpp("examples/r/segmenter.cpp")

set.seed(1)
ratios <- matrix(rnorm(2000, sd = 0.2), 500, 4)
ratios[201:260, 1] <- ratios[201:260, 1] + 0.6
ratios[7, 2] <- NA
chromosomes <- rep(1:2, c(400, 100))
gained <- range(which(segment_ratios(ratios, chromosomes)$gain[, 1] > 0.5))
cat("Sample 1 has gained probes", gained[1], "to", gained[2], "\n")
stopifnot(abs(gained - c(201, 260)) <= 2)

failure <- tryCatch(segment_ratios(ratios, 1:2), error = conditionMessage)
cat("Error:", failure, "\n")
stopifnot(grepl("chromosomes has 2 entries for 500 probes", failure))

system(sprintf("(sleep 0.3; kill -INT %d)", Sys.getpid()), wait = FALSE)
outcome <- tryCatch(segment_ratios(ratios, chromosomes, sweeps = 1e9), interrupt = function(signal) "Interrupted")
cat(outcome, "\n")
stopifnot(outcome == "Interrupted")
