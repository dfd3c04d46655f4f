#!/usr/bin/env bash
# Every check that .ci/run has no time for. Usage: tests/all.sh   (after tests/run.sh)
set -euo pipefail
cd "$(dirname "$0")/.."

tests/headers.sh
tests/hosts.sh
tests/coverage.sh
for preset in conda sanitize threads; do tests/run.sh "$preset"; done
echo "All checks passed."
