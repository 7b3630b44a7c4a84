#!/usr/bin/env bash
# On x86-64 Debian, builds the release files into dist/, and runs each that can be run here.
# Nothing is published.
#
# Usage: release.sh [x86_64] [aarch64] [windows]     (default: all)
#
# A Linux archive has a static command, and a wheel has that command and a module for glibc 2.17.
# zig links for every target. Rust comes from conda-forge, through micromamba, with the source of its
# standard library, since none is packaged for musl or MinGW.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/debian.sh

root=$PWD
tools=$root/target/release-tools
rust=1.94.0
need_venv "$tools" cargo-zigbuild 'maturin>=1.9,<2' 'ziglang==0.14.*'
[ -x "$tools-rust/bin/cargo" ] || micromamba create --quiet -y -p "$tools-rust" -c conda-forge \
  "rust=$rust" "rust-src=$rust" "rust-std-aarch64-unknown-linux-gnu=$rust"
[ -x "$tools-about/bin/cargo-about" ] ||
  cargo install --quiet --locked --features cli --root "$tools-about" cargo-about@0.9.3
export PATH=$tools/bin:$tools-rust/bin:$tools-about/bin:$PATH CARGO_TARGET_DIR=$root/target/release-build
export CARGO_PROFILE_RELEASE_STRIP=true
# zig cannot compile the 512-bit checksums of libdeflate, which has narrower ones to fall back on.
export CFLAGS="-DLIBDEFLATE_ASSEMBLER_DOES_NOT_SUPPORT_VPCLMULQDQ -DLIBDEFLATE_ASSEMBLER_DOES_NOT_SUPPORT_AVX512VNNI"
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p dist

# zig supplies the C start-up files, which a standard library built from source does not have.
build() {
  RUSTC_BOOTSTRAP=1 cargo-zigbuild rustc --quiet --locked --release -Zbuild-std --target "$1" \
    --bin fieldsweep -- -Clink-self-contained=no
}

# One list of the crates' licences serves every release file.
cargo fetch --quiet --locked
cargo-about generate --frozen --fail --workspace --config scripts/licences/about.toml \
  --output-file "$work/crates.txt" scripts/licences/crates.hbs

# notices TARGET FOLDER gathers the licences of all that is linked into the command: the crates, Rust's
# standard library, and the run-time libraries that zig supplies.
notices() {
  local zig
  zig=$(python3 -c 'import ziglang; print(ziglang.__path__[0])')
  mkdir -p "$2"
  cp "$work/crates.txt" "$2"
  cp "$tools-rust/share/doc/rust/COPYRIGHT-library.html" "$2/rust-standard-library.html"
  cp "$zig/LICENSE" "$2/zig.txt"
  cp "$zig/lib/libunwind/LICENSE.TXT" "$2/libunwind.txt"
  case $1 in
  *windows*) cp "$zig/lib/libc/mingw/COPYING" "$2/mingw-w64.txt" ;;
  *) cp "$zig/lib/libc/musl/COPYRIGHT" "$2/musl.txt" ;;
  esac
}

# archive TARGET FILE packs the command with the manual, the man pages, the completions and the licences.
archive() {
  local folder=$work/fieldsweep-$version-$1 script native=x86_64-unknown-linux-musl
  local fieldsweep=$CARGO_TARGET_DIR/$native/release/fieldsweep
  build $native
  build "$1"
  mkdir -p "$folder"/{man,completions}
  cp -r "$CARGO_TARGET_DIR/$1/release/$2" README.md CHANGELOG.md LICENSE docs data "$folder"
  notices "$1" "$folder/licences"
  "$fieldsweep" man "$folder/man"
  for script in bash:fieldsweep.bash elvish:fieldsweep.elv fish:fieldsweep.fish powershell:fieldsweep.ps1 zsh:_fieldsweep; do
    "$fieldsweep" completions "${script%:*}" >"$folder/completions/${script#*:}"
  done
  case $1 in
  *windows*) (cd "$work" && python3 -m zipfile -c "$root/dist/${folder##*/}.zip" "${folder##*/}") ;;
  *) tar -C "$work" -czf "dist/${folder##*/}.tar.gz" "${folder##*/}" ;;
  esac
}

# wheel CPU packs the module with the command and the licences of that CPU's archive.
wheel() {
  local licences=target/wheel-data/data/share/doc/fieldsweep/licences
  rm -rf target/wheel-data
  mkdir -p target/wheel-data/scripts $licences
  cp "$work/fieldsweep-$version-$1-unknown-linux-musl"/licences/* $licences
  cp "$CARGO_TARGET_DIR/$1-unknown-linux-musl/release/fieldsweep" target/wheel-data/scripts
  # In the archives' folder, each kind of build would make the other start again.
  maturin build --quiet --release --zig --compatibility manylinux2014 --target "$1-unknown-linux-gnu" \
    --target-dir "$CARGO_TARGET_DIR/wheels" --out dist
}

# imports PYTHON... calls the installed module, with text and with an array.
imports() (
  cd "$work"
  "$@" -c '
import fieldsweep, numpy
assert fieldsweep.solve("1 2\n*?\n") == "*1\n"
assert fieldsweep.hints(numpy.array([[True, False]])).tolist() == [[9, 1]]'
  echo "ok: import fieldsweep in ${*//$work\//}"
)

# works COMMAND... solves a sample, and checks a compressed file of its own against the naive engine.
works() (
  cd "$work"
  # This is a pipe, since Wine cannot describe a file that Linux opened.
  cat "$root/data/samples/uva.in" | "$@" solve | cmp - "$root/data/samples/uva.ans"
  "$@" gen --size 5MB -o big.in.zst --answer big.ans
  "$@" solve big.in.zst --engine naive | cmp - big.ans
  echo "ok: ${*//$work\//}"
)

[ $# -gt 0 ] || set -- x86_64 aarch64 windows
for system; do
  if [ "$system" = windows ]; then
    target=x86_64-pc-windows-gnu
    archive $target fieldsweep.exe
    need_packages wine wine64
    export WINEPREFIX=$CARGO_TARGET_DIR/wine WINEDEBUG=-all
    wine wineboot
    # Wine 8 lacks the one function of this library that Rust needs.
    python3 -m ziglang cc -target x86_64-windows-gnu -shared scripts/process-prng.c -ladvapi32 \
      -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
    works wine "$work/fieldsweep-$version-$target/fieldsweep.exe"
    continue
  fi
  target=$system-unknown-linux-musl
  archive "$target" fieldsweep
  if [ "$system" = aarch64 ]; then
    need_packages qemu-user libc6-arm64-cross
    works qemu-aarch64 "$work/fieldsweep-$version-$target/fieldsweep"
    wheel aarch64
    micromamba create --quiet -y -p "$work/arm" --platform linux-aarch64 -c conda-forge python numpy
    python3 -m zipfile -e dist/*manylinux*aarch64.whl "$work/arm/wheel"
    PYTHONPATH=$work/arm/wheel imports qemu-aarch64 -L /usr/aarch64-linux-gnu "$work/arm/bin/python"
  else
    works "$work/fieldsweep-$version-$target/fieldsweep"
    wheel x86_64
    python3 -m venv "$work/python"
    # No Rust is on this PATH.
    PATH=/usr/bin:/bin "$work/python/bin/pip" install --quiet dist/*manylinux*x86_64.whl
    imports "$work/python/bin/python"
    works "$work/python/bin/fieldsweep"
  fi
done
(cd dist && sha256sum fieldsweep-* | tee SHA256SUMS)
