# Reads what experiment_file.hpp writes.
read_experiment <- function(path) {
  stream <- file(path, "rb")
  on.exit(close(stream))
  read_matrix <- function() {
    size <- readBin(stream, "double", 2)
    matrix(readBin(stream, "double", prod(size)), size[1])
  }
  list(values = read_matrix(), design = read_matrix())
}
