#!/usr/bin/env bash
# Builds and runs a small outside project by every route to the library. Run tests/run.sh first.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
"$root/.ci/install-packages" git pkg-config
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# The tarball is unpacked far from where it was made, which shows that it can be moved.
cpack --config "$root/build/release/CPackConfig.cmake" -B packed >/dev/null
mkdir unpacked
tar -xzf packed/factome-*.tar.gz -C unpacked --strip-components=1
rm -r packed
unpacked/bin/factome --version

mkdir repository
git -C "$root" ls-files -z --cached --others --exclude-standard |
  tar -C "$root" --null --files-from=- --ignore-failed-read -c | tar -C repository -x
git -C repository init --quiet --initial-branch=main
git -C repository add --all
git -C repository -c user.name=test -c user.email=test@localhost commit --quiet --message=Snapshot

# Arguments: name of the case, route, origin, and more for CMake.
by_cmake() {
  cmake -S "$root/tests/package" -B "$1" -G Ninja --log-level=ERROR --no-warn-unused-cli -DROUTE="$2" \
    -DFROM="$3" -DCMAKE_DISABLE_FIND_PACKAGE_{Catch2,benchmark,CLI11,nlohmann_json}=ON "${@:4}" >/dev/null
  cmake --build "$1" >"$1.log" || { cat "$1.log" && return 1; }
  [[ $(find "$1" -name '*.o' | wc -l) -le 2 ]] # Nothing of ours was built.
  for program in "$1"/with_*; do "$program"; done
  echo "$1: passed"
}

by_cmake find_package find_package "$scratch/unpacked" -DCOMPONENTS=io
by_cmake find_package_without_zlib find_package "$scratch/unpacked" -DCMAKE_DISABLE_FIND_PACKAGE_ZLIB=ON
by_cmake subdirectory_without_zlib add_subdirectory "$root" -DCMAKE_DISABLE_FIND_PACKAGE_ZLIB=ON
by_cmake fetch_content FetchContent "file://$scratch/repository"

# Here every header is in two units, which must link.
read -ra flags <<<"$(PKG_CONFIG_PATH=unpacked/share/pkgconfig pkg-config --cflags --libs factome-io)"
(cd unpacked/include && find factome -name '*.hpp') | sort | sed 's/.*/#include <&>/' >everything.cpp
g++ -std=c++20 -c everything.cpp "${flags[@]}"
cp everything.o again.o
g++ -std=c++20 "$root/tests/package/with_io.cpp" everything.o again.o "${flags[@]}" -o by_pkg_config
./by_pkg_config
echo "pkg-config: passed"
