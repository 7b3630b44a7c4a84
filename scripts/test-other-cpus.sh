#!/usr/bin/env bash
# On x86-64 Debian: runs the tests under emulation on CPUs with only SSE2, only SSE4.2, AVX-512
# and NEON, and a MinGW build for Windows under Wine. Then it type-checks for Windows with MSVC, for
# macOS and with the oldest supported Rust.
#
# Usage: test-other-cpus.sh [sse2] [sse4.2] [avx512] [neon] [wine] [check]     (default: all)
# The other toolchains come from conda-forge, through micromamba, into target/.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/debian.sh

oldest_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
cross_rust=1.94.0
arm=aarch64-unknown-linux-gnu
checked=(x86_64-pc-windows-msvc aarch64-apple-darwin)
# The problem setter's tests add no vector code, and take many minutes under emulation. QEMU hides
# which signals are ignored.
skipped=(dataset:: dataset_boundaries:: bugs:: statement:: programs:: audit:: subtasks:: class:: contest:: entry_points:: fast_solvers:: scores:: toolchains:: misbehaving:: unstored:: manual:: a_dataset_ under_nohup)

# With GLib before 2.76, QEMU can deadlock when a program with threads starts a child process, as the
# tests do. This turns off the allocator whose lock the child would wait for.
export G_SLICE=always-malloc

# Puts Rust VERSION first on the PATH, with the standard library of each TARGET.
use_rust() {
  local version=$1 prefix=$PWD/target/rust-$1 packages=("rust=$1") target
  for target in "${@:2}"; do packages+=("rust-std-$target=$version"); done
  [ -x "$prefix/bin/cargo" ] || micromamba create --quiet -y -p "$prefix" -c conda-forge "${packages[@]}"
  export PATH=$prefix/bin:$PATH CARGO_TARGET_DIR=$prefix-build CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
}

# emulate LEVEL TARGET RUNNER [CARGO_ARGUMENT]...
emulate() {
  local level=$1 target=${2//-/_} runner=$3
  shift 3
  export "CARGO_TARGET_${target^^}_RUNNER=$runner" FIELDSWEEP_TEST_RUNNER=$runner
  cargo run --locked "$@" -- solve --stats data/samples/uva.in 2>&1 | grep -x "SIMD: *$level"
  cargo test --locked --quiet --lib --test cli "$@" -- --include-ignored "${skipped[@]/#/--skip=}"
}

# Bochs is far slower than QEMU, so it runs only the tests that compare SIMD levels. Version 2.7 also
# gets VPCOMPRESSB wrong, so they are built with a copy of fearless_simd that has a loop in its place.
test_in_bochs() {
  local original copy=$PWD/target/bochs-build/fearless_simd
  original=$(cargo metadata --locked --format-version 1 | grep -o '/[^"]*/fearless_simd-[0-9.]*/' | sort -u)
  mkdir -p "$copy"
  cp -rp "$original." "$copy"
  local loop='{ let (mut kept, bits) = ([0; 64], u64::from(mask.val)); (0..64).filter(|at| bits >> at \& 1 == 1)'
  loop+='.zip(0..).for_each(|(from, to): (usize, usize)| kept[to] = values[from]); kept }'
  sed -i "s/_mm512_maskz_compress_epi8(.*values.into())$/($loop)/" "$copy/src/generated/avx512.rs"
  export CARGO_TARGET_DIR=$PWD/target/bochs-build CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER=$PWD/scripts/run-in-bochs.sh
  cargo run --locked --config "paths=['$copy']" -- solve --stats 2>&1 | grep -x 'SIMD: *avx512'
  cargo test --locked --config "paths=['$copy']" --lib -- --include-ignored testing:: jobs::generate:: jobs::hints::
}

# No standard library is packaged for this target, so it is built from its source.
test_under_wine() {
  local target=x86_64-pc-windows-gnu sysroot object
  sysroot=$(rustc --print sysroot)
  local library=$sysroot/lib/rustlib/src/rust/library objects=$sysroot/lib/rustlib/$target/lib
  [ -d "$library" ] || micromamba install --quiet -y -p "$sysroot" -c conda-forge "rust-src=$cross_rust"
  export RUSTC_BOOTSTRAP=1 WINEPREFIX=$CARGO_TARGET_DIR/wine WINEDEBUG=-all
  export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
  mkdir -p "$objects"
  for object in rsbegin rsend; do
    rustc --target $target --emit obj -o "$objects/$object.o" "$library/rtstartup/$object.rs"
  done
  local shim=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  wine wineboot
  [ -e "$shim" ] || x86_64-w64-mingw32-gcc -shared -o "$shim" scripts/process-prng.c -ladvapi32
  cargo test --locked --quiet -Zbuild-std --target $target --no-fail-fast --lib --test cli -- --include-ignored
}

[ $# -gt 0 ] || set -- sse2 sse4.2 avx512 neon wine check
for step; do (
  echo "== $step"
  case $step in
  sse2 | sse4.2)
    need_packages qemu-user
    emulate "$step" x86_64-unknown-linux-gnu "qemu-x86_64 -cpu $([ "$step" = sse2 ] && echo qemu64 || echo Nehalem)"
    ;;
  avx512)
    # A CPU that has AVX-512 needs no emulator, and can run far more of the tests.
    if cargo run --locked -- solve --stats data/samples/uva.in 2>&1 | grep -x 'SIMD: *avx512' >/dev/null; then
      emulate avx512 x86_64-unknown-linux-gnu env
    else
      test_in_bochs
    fi
    ;;
  neon)
    need_packages qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    use_rust $cross_rust $arm "${checked[@]}"
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    # These tests run `judge`, `stress` or `bench`. Those start a second copy of the command, which QEMU cannot
    # do for another architecture.
    skipped+=(bench configs:: evidence:: opening:: replacing:: sandbox:: submissions:: format_overrides_detection every_long_command)
    skipped+=(every_command_follows_the_keys a_program_that_uses_files a_sheet_and_pages_inside_a_class)
    emulate neon $arm 'qemu-aarch64 -L /usr/aarch64-linux-gnu' --target $arm
    ;;
  wine)
    need_packages wine wine64 gcc-mingw-w64-x86-64
    use_rust $cross_rust $arm "${checked[@]}"
    test_under_wine
    ;;
  check)
    use_rust $cross_rust $arm "${checked[@]}"
    for target in "${checked[@]}"; do
      # There is no C compiler for these targets, so the build scripts of C libraries are skipped.
      RUSTFLAGS='-D warnings' cargo check --locked --target "$target" \
        --config "target.$target.zstd.rustc-link-lib=[]" --config "target.$target.mimalloc.rustc-link-lib=[]" \
        --config "target.$target.libdeflate.rustc-link-lib=[]"
    done
    use_rust "$oldest_rust"
    cargo check --locked
    ;;
  *)
    echo "no such step: $step" >&2
    exit 2
    ;;
  esac
); done
