# Prints the CPU seconds that mirt needs to minimise factome's default objective from one start.
# Usage: Rscript bench/peers/mirt.R CALLS FACTORS   (1 or 2; every feature must show all 3 calls)
#
# mirt's "nominal" items have too few loadings for this model. Its "gpcm" items fit it exactly on
# a grid that holds each factor twice, once scored for loss and once for gain.
suppressMessages(library(mirt))
source("bench/peers/timing.R")

arguments <- commandArgs(trailingOnly = TRUE)
calls <- t(read.delim(arguments[1], row.names = 1))
factors <- as.integer(arguments[2])
responses <- ifelse(calls == 0, 0, ifelse(calls < 0, 1, 2))

axis <- seq(-6, 6, length.out = c(61, 31)[factors])  # mirt's own grid sizes
nodes <- as.matrix(expand.grid(replicate(factors, axis, simplify = FALSE)))
weights <- proportions(apply(dnorm(nodes), 1, prod))
scoring <- diag(3)[, rep(2:3, each = factors)]

call_mirt <- function(...) {
  mirt(responses, 2 * factors, "gpcm", gpcm_mats = rep(list(scoring), ncol(responses)),
       technical = list(customTheta = cbind(nodes, nodes), NCYCLES = 500,
                        customPriorFun = function(Theta, Etable) weights),
       verbose = FALSE, ...)
}

starts <- setNames(c(c(1, -0.5)[1:factors], c(1, 0.5)[1:factors], -1, -1),
                   c(paste0("a", 1:(2 * factors)), "d1", "d2"))
fit <- function() {
  table <- call_mirt(pars = "values")
  free <- table$name %in% names(starts)
  table$est[free] <- TRUE
  table$value[free] <- starts[table$name[free]]
  table$prior.type[free] <- "norm"
  table$prior_1[free] <- 0
  table$prior_2[free] <- ifelse(startsWith(table$name[free], "a"), 2, 10)
  stopifnot(extract.mirt(call_mirt(pars = table), "converged"))
}
cat(median_seconds(function() suppressMessages(fit())))
