#!/usr/bin/env bash
# Builds everything and runs the tests. Usage: tests/run.sh [release|sanitize]
# Tests on published data run if FACTOME_DATA names its folder, and are skipped otherwise.
set -euo pipefail
cd "$(dirname "$0")/.."
preset=${1:-release}

packages=(catch2 libbenchmark-dev)
[[ $preset != sanitize ]] || packages+=(clang libclang-rt-dev)
.ci/install-packages "${packages[@]}"

cmake --preset "$preset" --log-level=WARNING
cmake --build --preset "$preset"
ctest --preset "$preset" --parallel "$(getconf _NPROCESSORS_ONLN)"
