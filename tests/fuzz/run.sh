#!/usr/bin/env bash
# Fuzzes the readers under the address and undefined-behaviour sanitizers.
# Usage: tests/fuzz/run.sh [SECONDS [PARSER...]]   (default: 300, and every folder in seeds/)
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-300}
(($# > 1)) || set -- "$seconds" tests/fuzz/seeds/*

.ci/install-packages clang libclang-rt-dev
cmake --preset fuzz --log-level=WARNING
cmake --build --preset fuzz
for parser in "${@:2}"; do
  parser=$(basename "$parser")
  corpus=build/fuzz/corpus/$parser
  mkdir -p "$corpus"
  "build/fuzz/bin/fuzz_$parser" -max_total_time="$seconds" -timeout=10 -max_len=4096 \
    -artifact_prefix="$corpus-" "$corpus" "tests/fuzz/seeds/$parser" 2>&1 | tail -n 40
done
