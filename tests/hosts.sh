#!/usr/bin/env bash
# Builds, runs and lints the examples for Python and R.
set -euo pipefail
cd "$(dirname "$0")/.."
.ci/install-packages pybind11-dev python3-dev python3-numpy clang-tidy-22
lint() { clang-tidy-22 --quiet "$1" -- -std=c++20 -I include "${@:2}"; }

# The examples interrupt themselves, which a background job would ignore.
interruptible() { env --default-signal=INT "$@"; }

# Debian's NumPy is for Debian's Python, which need not be first on the path.
python=/usr/bin/python3
cmake -S examples/python -B build/python -G Ninja --log-level=WARNING -DPython_EXECUTABLE=$python
cmake --build build/python
PYTHONPATH=build/python interruptible $python examples/python/example.py
lint examples/python/segmenter.cpp -isystem /usr/include/eigen3 \
  -isystem "$($python -c 'import sysconfig; print(sysconfig.get_path("include"))')"

# Debian 12's RcppEigen holds Eigen 3.3, which is too old.
.ci/conda-environment build/r r-rcppeigen
PATH=$PWD/build/r/bin:$PATH interruptible Rscript examples/r/example.R
lint examples/r/segmenter.cpp -isystembuild/r/lib/R/{,library/Rcpp/,library/RcppEigen/}include
