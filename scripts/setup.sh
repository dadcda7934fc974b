# shellcheck shell=bash
# What scripts/run, scripts/test and scripts/bundle share: installing what is missing, and building.
# With nothing missing, none of it needs root or a network.
#
#   OFFBENCH_BUILD_DIR    where to build (default: build/ in the checkout)
#   OFFBENCH_CMAKE_ARGS   more arguments for configuring, split at spaces
#   OFFBENCH_NO_INSTALL   if set, install nothing: modules or a conda environment provide the tools
#   OFFBENCH_ALLOW_REMOVE if set, apt may remove packages that conflict with those to install

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${OFFBENCH_BUILD_DIR:-$root/build}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/offbench

build_packages=(
    cmake make g++ git clang-19 clang-tools-19 lld-19 llvm-19 libomp-19-dev libclang-19-dev
    libbenchmark-dev libjansson-dev libhwloc-dev librandom123-dev libstb-dev
    libzip-dev libpng-dev libcsv-dev libnifti2-dev libteem-dev
)
cuda12_packages=(cuda-version=12.6 cuda-nvcc-tools cuda-nvvm-tools cuda-nvvm-impl cuda-cudart-dev)
installed_compiler=false
declare -A considered=()

say() {
    echo "offbench: $*" >&2
}

# Prints the packages that apt would remove to install these, and fails if it can't install them. Needs no root.
removals() {
    local plan
    plan=$(LC_ALL=C apt-get install --simulate --no-install-recommends "$@" 2>/dev/null) || return
    sed -nE 's/^(Remv|Purg) ([^ ]+).*/\2/p' <<<"$plan" | paste -sd' '
}

# Usage: may_install PACKAGE...     whether apt can, without removing what it isn't allowed to
may_install() {
    local removed
    removed=$(removals "$@") && [[ -z $removed || -n ${OFFBENCH_ALLOW_REMOVE:-} ]]
}

# Says so, and succeeds, if the package would displace others and isn't allowed to.
conflicts() {
    local removed
    removed=$(removals "$1") && [[ -n $removed && -z ${OFFBENCH_ALLOW_REMOVE:-} ]] || return
    say "going on without $1, since installing it would remove $removed. To allow that, set OFFBENCH_ALLOW_REMOVE=1."
}

# Runs apt-get as root, with its output in the build folder's apt.log.
apt_as_root() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    mkdir -p "$build_dir"
    # Unattended, needrestart would restart the machine's services.
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 apt-get "$@" >>"$build_dir/apt.log" 2>&1
}

# A package that can't be had is reported and costs only itself: it may be there by another route, and CMake will say.
install_missing() {
    if [[ -n ${OFFBENCH_NO_INSTALL:-} ]] || ! command -v apt-get >/dev/null; then
        return 0
    fi
    local package removed missing=() chosen=() guard=(--no-remove)
    for package in "$@"; do
        if [[ -z ${considered[$package]:-} && $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
            missing+=("$package")
        fi
        considered[$package]=yes
    done
    ((${#missing[@]})) || return 0
    # A conflict is found without root or a network, so one that stays doesn't ask for them on every run.
    if ((${#missing[@]} == 1)) && conflicts "${missing[0]}"; then
        return 0
    fi
    say "installing ${missing[*]}$( ((EUID == 0)) || echo " through sudo")"
    apt_as_root update || say "couldn't update apt's lists; $build_dir/apt.log says why"
    if may_install "${missing[@]}"; then
        chosen=("${missing[@]}")
    else
        for package in "${missing[@]}"; do
            if may_install "${chosen[@]}" "$package"; then
                chosen+=("$package")
            elif ! conflicts "$package"; then
                say "going on without $package, which apt can't install here"
            fi
        done
    fi
    ((${#chosen[@]})) || return 0
    if [[ -n ${OFFBENCH_ALLOW_REMOVE:-} ]] && removed=$(removals "${chosen[@]}") && [[ -n $removed ]]; then
        say "removing $removed"
        guard=()
    fi
    if ! apt_as_root install -y "${guard[@]}" --no-install-recommends "${chosen[@]}"; then
        say "couldn't install them ($build_dir/apt.log says why); going on without. docs/building.md has a route that needs no root."
    elif [[ " ${chosen[*]} " =~ \ (clang|libomp)-19 ]]; then
        installed_compiler=true
    fi
}

# Whether the configured build has omp-target, but found no assembler for its GPU image.
lacks_cuda12() {
    grep -q '"omp-target".*cuda-version=12.6' "$build_dir/generated/backend_info.h"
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
    if $installed_compiler && [[ -f $build_dir/CMakeCache.txt ]] && ! grep -qs '&ob_omp_target_backend' "$build_dir/generated/backend_info.h"; then
        say "configuring afresh for the new compiler; the old settings are in $build_dir/CMakeCache.txt.old"
        mv --backup=numbered "$build_dir/CMakeCache.txt" "$build_dir/CMakeCache.txt.old"
        rm -rf "$build_dir/CMakeFiles"
    fi
    configure
    if lacks_cuda12 && install_cuda12; then
        configure
    fi
    sed -n 's/^-- offbench: \(.*: .*\)/offbench: \1/p' "$build_dir/last-step.log" >&2
    say "building"
    quietly cmake --build "$build_dir" --parallel "$(nproc)" --target "$@"
}
