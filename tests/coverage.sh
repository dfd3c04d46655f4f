#!/usr/bin/env bash
# Runs the tests, lists the library's lines that they miss, and fails under 95%.
set -euo pipefail
cd "$(dirname "$0")/.."
.ci/install-packages llvm

profiles=$PWD/build/coverage/profiles
rm -rf "$profiles"
LLVM_PROFILE_FILE=$profiles/%m.raw tests/run.sh coverage
llvm-profdata merge -o "$profiles/all" "$profiles"/*.raw

# A line counts as reached if any program reaches it.
for program in build/coverage/bin/*; do
  llvm-cov export -format=lcov -instr-profile="$profiles/all" "$program" include 2>/dev/null
done | awk -F '[:,]' -v missed=build/coverage/missed.txt '
  $1 == "SF" { file = $2; sub(".*/include/", "", file) }
  $1 == "DA" { hits[file ":" $2] += $3 }
  END {
    for (line in hits) {
      ++lines
      if (hits[line] > 0) ++reached
      else print line | "sort -V >" missed
    }
    printf "The tests reach %d of %d lines, %.1f%%; %s lists the others.\n", reached, lines, 100 * reached / lines, missed
    exit reached < 0.95 * lines
  }'
