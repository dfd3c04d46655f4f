#!/usr/bin/env bash
# Builds everything and runs the tests. Usage: tests/run.sh [release|sanitize|threads|coverage|conda]
# Tests on published data run if FACTOME_DATA names its folder, and are skipped otherwise.
set -euo pipefail
cd "$(dirname "$0")/.."
preset=${1:-release}

case $preset in
  release) .ci/install-packages catch2 libbenchmark-dev ;;
  conda)
    .ci/install-packages
    .ci/conda-environment build/conda-tools gxx 'eigen>=5' 'catch2>=3' zlib fast_float cli11 nlohmann_json
    ;;
  *) .ci/install-packages catch2 clang libclang-rt-dev ;;
esac

cmake --preset "$preset" --log-level=WARNING
cmake --build --preset "$preset"
ctest --preset "$preset" --parallel "$(getconf _NPROCESSORS_ONLN)"
