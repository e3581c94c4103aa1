# shellcheck shell=bash
# Sourced by the run scripts: installs what they are missing on Debian or Ubuntu, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_root=${PUSHDOWN_BUILD_DIR:-$root/build}
jobs=${PUSHDOWN_JOBS:-$(nproc)}

# What every build needs. `package:command` is satisfied by the command, however it was installed.
base_packages=(cmake:cmake ninja-build:ninja libboost-dev librange-v3-dev libfmt-dev nlohmann-json3-dev libcurl4-openssl-dev)

say() { printf '==> %s\n' "$*" >&2; }

die() {
    printf 'error: %s\n' "$*" >&2
    exit 2
}

is_installed() {
    if [[ $1 == *:* ]]; then
        command -v "${1#*:}" >/dev/null
    else
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
    fi
}

install_packages() {
    local package missing=() as_root=()
    for package in "$@"; do is_installed "$package" || missing+=("${package%:*}"); done
    ((${#missing[@]} > 0)) || return 0

    command -v apt-get >/dev/null || die "this script installs with apt-get. Elsewhere, install ${missing[*]} and use CMake."
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "there is no sudo here. As root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" >&2
}

# chDB's makers publish the library as an npm package. include/pushdown/embedded/library.hpp names the same folder.
install_engine() (
    package=@chdb/lib-linux-x64-gnu@26.7.3-stable.1
    sha256=c0d32b129e988f2b9a9a31c9141aecf5e1e2453f9a079efc4d36ab8e3f92b2ad
    folder=$HOME/.cache/pushdown/chdb-26.7.3
    [[ ! -e $folder/libchdb.so ]] || return 0
    [[ $(uname -m) == x86_64 ]] || die "the pinned engine is built for x86_64, and this is $(uname -m)"

    install_packages npm:npm ca-certificates
    say "fetching the embedded ClickHouse ($package, 570 MB unpacked) into $folder"
    mkdir -p "$folder"
    scratch=$(mktemp -d -p "$folder")  # beside its destination, so that the library appears whole or not at all
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch" || exit
    archive=$(npm pack --loglevel=error "$package")
    sha256sum --check --status <<<"$sha256  $archive" || die "$package does not have the pinned checksum"
    tar -xzf "$archive" package/libchdb.so
    mv package/libchdb.so "$folder/"
)

# usage: configure NAME [CMAKE_OPTION...]
configure() {
    say "configuring $build_root/$1"
    cmake -S "$root" -B "$build_root/$1" -G Ninja --log-level=WARNING "${@:2}" >/dev/null
}

# usage: configure_tests gcc|clang [NAME CMAKE_OPTION...]
configure_tests() {
    install_packages g++-12:g++-12 clang-19:clang++-19 libclang-rt-19-dev git:git \
        catch2 librapidcheck-dev libcli11-dev libtomlplusplus-dev libbenchmark-dev openssl:openssl python3-pip "${base_packages[@]}"
    install_engine
    local options
    case $1 in
        gcc) options=(-DCMAKE_CXX_COMPILER=g++-12 -DPUSHDOWN_SANITIZE=OFF) ;;
        # The sanitizers cost clang a fifth of what they cost g++. The benchmarks are listed for clang-tidy, not built.
        clang) options=(-DCMAKE_CXX_COMPILER=clang++-19 -DPUSHDOWN_SANITIZE=ON -DPUSHDOWN_BENCHMARKS=ON) ;;
    esac
    configure "${2:-$1}" -DCMAKE_BUILD_TYPE=None -DPUSHDOWN_WERROR=ON -DPUSHDOWN_PRECOMPILE=ON "${options[@]}" "${@:3}"
}

# usage: run_tests NAME [CTEST_OPTION...]
run_tests() {
    ctest --test-dir "$build_root/$1" -j "$jobs" --output-on-failure --no-tests=error "${@:2}"
    # CTest shows nothing of a test that passes, not even what it left out.
    grep '^skipped: ' "$build_root/$1/Testing/Temporary/LastTest.log" | sort -u || true
}

# usage: build NAME [TARGET...]
build() {
    say "building $build_root/$1"
    ninja -C "$build_root/$1" -j "$jobs" "${@:2}" >&2
}
