# shellcheck shell=bash
# What the run scripts share: choosing a back end, finding the tools, configuring and building.
# The libraries are CMake's job (cmake/dependencies.cmake).

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_root=$(realpath -m "${SLUICE_BUILD_DIR:-$source_dir/build}")
toolchain_options=()

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

has() { type -P "$1" >/dev/null; }

# Prints the first GPU's name, if there is one that CUDA may use.
gpu_name() {
  [[ ${CUDA_VISIBLE_DEVICES-0} =~ ^(-1)?$ ]] && return
  { nvidia-smi -L 2>/dev/null || true; } | sed -n 's/^GPU 0: \(.*\) (UUID.*/\1/p'
}

# Sets `backend`, and `processor` to say so in words.
choose_backend() {
  local gpu
  gpu=$(gpu_name)
  backend=${SLUICE_BACKEND:-${gpu:+cuda}}
  backend=${backend:-host}
  case $backend,$gpu in
    cuda,) processor="the CUDA back end, though no GPU was found" ;;
    cuda,*) processor="the GPU ($gpu)" ;;
    host,) processor="the CPU (no GPU was found)" ;;
    host,*) processor="the CPU (SLUICE_BACKEND=host)" ;;
    *) fail "SLUICE_BACKEND is '$backend'; it must be 'cuda' or 'host'." ;;
  esac
  echo "Using $processor." >&2
}

has_cmake() {
  [[ $(cmake --version 2>/dev/null) =~ ([0-9]+)\.([0-9]+) ]] &&
    ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 325))
}

has_compiler() {
  "${CXX:-c++}" -std=c++20 -fopenmp -fsyntax-only -x c++ - 2>/dev/null <<'SOURCE'
#include <omp.h>
#include <ranges>
static_assert(std::ranges::sized_range<std::ranges::iota_view<int, int>>);
SOURCE
}

has_nvcc() {
  local nvcc
  for nvcc in "${CUDACXX:-nvcc}" "${CUDA_HOME:-${CUDA_PATH:-/usr/local/cuda}}/bin/nvcc"; do
    if [[ $("$nvcc" --version 2>/dev/null) =~ release\ ([0-9]+)\.([0-9]+) ]] &&
      ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 1209)); then
      CUDACXX=$(type -P "$nvcc")
      export CUDACXX
      return
    fi
  done
  return 1
}

# A driver runs machine code from any toolkit of its own major version.
driver_cuda_major() {
  if [[ $(nvidia-smi 2>/dev/null) =~ CUDA\ Version:\ ([0-9]+) ]]; then
    echo "${BASH_REMATCH[1]}"
  else
    echo 13
  fi
}

# Makes sure of CMake, a build tool and the compilers for `backend`.
find_tools() {
  local conda=() apt=() needs_nvcc=false needs_compiler=false
  has_cmake || conda+=("cmake>=3.25") apt+=(cmake)
  has ninja || has make || conda+=(ninja) apt+=(ninja-build)
  has_compiler || needs_compiler=true apt+=(g++)
  if [[ $backend == cuda ]] && ! has_nvcc; then
    # conda-forge's nvcc is built for its own g++.
    needs_nvcc=true needs_compiler=true
    conda+=("cuda-nvcc=$(driver_cuda_major)" cuda-cudart-dev cuda-nvtx-dev)
  fi
  if $needs_compiler; then conda+=("gxx=14"); fi
  ((${#conda[@]} > 0)) || return 0

  if ! "$source_dir/scripts/conda-install" "$build_root/conda" "tools-$backend" "${conda[@]}"; then
    local command="conda install -c conda-forge ${conda[*]@Q}"
    if has apt-get && ! $needs_nvcc && { has_cmake || ! has cmake; }; then
      command="sudo apt-get install ${apt[*]}"
    fi
    if $needs_nvcc; then echo "No nvcc 12.9 or later; SLUICE_BACKEND=host needs none." >&2; fi
    fail "Build tools are missing or too old. To install them:" "  $command"
  fi

  local prefix=$build_root/conda/tools-$backend
  export PATH=$prefix/bin:$PATH
  if $needs_compiler; then
    export CXX=$prefix/bin/g++ CUDAHOSTCXX=$prefix/bin/g++
    # This compiler brings its own C library, which the system's headers do not match.
    toolchain_options=("-DCMAKE_IGNORE_PREFIX_PATH=/;/usr")
  fi
  if $needs_nvcc; then export CUDACXX=$prefix/bin/nvcc; fi
}

# Usage: use_python_packages NAME REQUIREMENT...
# Puts a virtual environment with these packages, made once in the build folder, first on the PATH.
use_python_packages() {
  local venv=$build_root/python/$1
  shift
  if [[ ! -f $venv/requirements || $(<"$venv/requirements") != "$*" ]]; then
    echo "Installing $* from PyPI into $venv" >&2
    { python3 -m venv --clear "$venv" &&
      "$venv/bin/pip" install --quiet --no-cache-dir --disable-pip-version-check "$@"; } >&2 ||
      fail "This needs Python 3.10 or later, and: python3 -m pip install $*"
    echo "$*" >"$venv/requirements"
  fi
  export PATH=$venv/bin:$PATH
}

# Prints the folder of CCCL 3.5's CMake package, from NVIDIA's wheel.
install_newer_cccl() {
  use_python_packages cccl nvidia-cuda-cccl==13.3.5.0.6
  local prefix
  prefix=$(python3 -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/nvidia/cu13/cccl
  # The package looks for its headers here, and the wheel has them one folder up.
  ln -sfn ../include "$prefix/include"
  echo "$prefix/lib/cmake/cccl"
}

# One job a core, as far as memory allows: a unity group can take 3 GiB.
default_jobs() {
  local cores by_memory
  cores=$(nproc)
  by_memory=$(awk '/^MemTotal/ { print int($2 / (3 * 2 ^ 20)) }' /proc/meminfo)
  echo $((by_memory < 1 ? 1 : by_memory < cores ? by_memory : cores))
}

# Call once, with `backend` set, before `configure`.
prepare() {
  export TMPDIR=$build_root/tmp CUDA_CACHE_PATH=${CUDA_CACHE_PATH:-$build_root/cuda-cache}
  mkdir -p "$TMPDIR"
  find_tools
  if has ninja; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(default_jobs)}
}

# Usage: configure PRESET FOLDER [CMAKE_OPTION...]. Sets `build_dir`.
configure() {
  local preset=$1 user_options
  build_dir=$build_root/$2
  shift 2
  read -ra user_options <<<"${SLUICE_CMAKE_ARGS:-}"
  cmake -S "$source_dir" -B "$build_dir" --preset "$preset" --log-level=WARNING \
    "-DSLUICE_CONDA_DIR=$build_root/conda" "${toolchain_options[@]}" "$@" "${user_options[@]}" \
    >/dev/null
}

# Usage: run_tests [CTEST_OPTION...]. Tests `build_dir`, and counts GoogleTest's cases one by one.
run_tests() {
  local results=$build_dir/results status=0
  rm -rf "$results"
  mkdir -p "$results"
  ctest --test-dir "$build_dir" --output-on-failure --no-tests=error \
    --parallel "$CMAKE_BUILD_PARALLEL_LEVEL" --output-junit "$results/ctest.junit" "$@" || status=$?
  if [[ -f $results/ctest.junit ]]; then
    awk -v results="$results" -f "$source_dir/scripts/summarize.awk" "$results/ctest.junit" ||
      status=1
  fi
  return $status
}
