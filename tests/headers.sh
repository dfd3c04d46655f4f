#!/usr/bin/env bash
# Compiles every header alone, and every sample of the docs. Run tests/run.sh first.
set -euo pipefail
cd "$(dirname "$0")/.."
.ci/install-packages clang pkg-config

read -ra eigen <<<"$(pkg-config --cflags eigen3 | sed 's/-I/-isystem /')"
compile=(clang++ -std=c++20 -I include "${eigen[@]}" -Wall -Wextra -Wpedantic -Wshadow -Werror)
{
  find include -name '*.hpp' -printf '-include %p /dev/null\n'
  find build/release/docs/samples -name '*.cpp'
} | xargs -L 1 -P "$(getconf _NPROCESSORS_ONLN)" "${compile[@]}" -fsyntax-only -x c++
echo "Every header and every sample compiles alone."
