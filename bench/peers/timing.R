# The median CPU seconds of up to five runs; a slow job runs only as often as fits in a minute.
median_seconds <- function(job) {
  seconds <- c()
  while (length(seconds) < 5 && sum(seconds) + max(0, seconds) < 60) {
    seconds <- c(seconds, sum(system.time(job())[c("user.self", "sys.self")]))
  }
  median(seconds)
}
