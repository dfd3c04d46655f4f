# The median CPU seconds of up to five runs; a slow job runs only as often as fits in 20 s.
median_seconds <- function(job) {
  seconds <- c()
  while (length(seconds) < 5 && sum(seconds) + max(0, seconds) < 20) {
    seconds <- c(seconds, sum(system.time(job())[c("user.self", "sys.self")]))
  }
  median(seconds)
}
