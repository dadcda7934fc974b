# shellcheck shell=bash
# What scripts/run, scripts/test and scripts/bundle share: installing what is missing, and building.
# With nothing missing, none of it needs root or a network.
#
#   OFFBENCH_BUILD_DIR    where to build (default: build/ in the checkout)
#   OFFBENCH_CMAKE_ARGS   more arguments for configuring, split at spaces
#   OFFBENCH_NO_INSTALL   if set, install nothing: modules or a conda environment provide the tools

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${OFFBENCH_BUILD_DIR:-$root/build}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/offbench

build_packages=(
    cmake make g++ git clang-19 clang-tools-19 lld-19 llvm-19 libomp-19-dev
    libbenchmark-dev libjansson-dev libhwloc-dev librandom123-dev libstb-dev
    libzip-dev libpng-dev libcsv-dev libnifti2-dev libteem-dev
)
cuda12_packages=(cuda-version=12.6 cuda-nvcc-tools cuda-nvvm-tools cuda-nvvm-impl cuda-cudart-dev)
installed_something=false

say() {
    echo "offbench: $*" >&2
}

# A failure is reported and passed over: the tools may be there by another route, and CMake will say.
install_missing() {
    if [[ -n ${OFFBENCH_NO_INSTALL:-} ]] || ! command -v apt-get >/dev/null; then
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        as_root=(sudo)
    fi
    say "installing ${missing[*]}${as_root:+ (through sudo)}"
    if "${as_root[@]}" apt-get update -qq >&2 &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2; then
        installed_something=true
    else
        say "couldn't install them; going on without. docs/building.md has a route that needs no root."
    fi
}

# Whether the configured build has omp-target, but found no assembler for its GPU image.
lacks_cuda12() {
    grep -q '"omp-target".*OFFBENCH_CUDA12' "$build_dir/generated/backend_info.h"
}

install_cuda12() {
    local tool
    [[ -z ${OFFBENCH_NO_INSTALL:-} && ! -x $cache/cuda12/bin/ptxas ]] || return 1
    for tool in micromamba mamba conda; do
        if command -v "$tool" >/dev/null; then
            say "installing the CUDA 12 assembler with $tool into $cache/cuda12"
            "$tool" create -y -q -p "$cache/cuda12" --override-channels -c conda-forge "${cuda12_packages[@]}" >&2
            return
        fi
    done
    return 1
}

# Shows a step's output only if it fails.
quietly() {
    local log=$build_dir/last-step.log
    if ! "$@" >"$log" 2>&1; then
        cat "$log" >&2
        return 1
    fi
}

configure() {
    local arguments
    read -ra arguments <<<"${OFFBENCH_CMAKE_ARGS:-}"
    quietly cmake -S "$root" -B "$build_dir" "${arguments[@]}"
}

# Usage: build TARGET...
build() {
    install_missing "${build_packages[@]}"
    mkdir -p "$build_dir"
    # A build folder from before the compiler was there would keep the old one.
    if $installed_something && ! grep -qs '&ob_omp_target_backend' "$build_dir/generated/backend_info.h"; then
        rm -rf "$build_dir/CMakeCache.txt" "$build_dir/CMakeFiles"
    fi
    configure
    if lacks_cuda12 && install_cuda12; then
        configure
    fi
    sed -n 's/^-- offbench: \(.*: .*\)/offbench: \1/p' "$build_dir/last-step.log" >&2
    say "building"
    quietly cmake --build "$build_dir" --parallel "$(nproc)" --target "$@"
}
