# Each dependency is what is installed, else conda-forge's build, else a pinned source archive.

include(FetchContent)

# The finders take a conda prefix or a source folder, or nothing. Each defines its dependency's
# target if it can.

function(sluice_find_cccl)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "PREFIX;SOURCE" "")
  find_package(CCCL 3.0 CONFIG QUIET HINTS ${arg_PREFIX} ${arg_SOURCE} PATHS ${sluice_cccl_paths})
endfunction()

function(sluice_find_googletest)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "PREFIX;SOURCE" "")
  if(arg_SOURCE)
    set(INSTALL_GTEST OFF)
    add_subdirectory(${arg_SOURCE} _deps/googletest-build EXCLUDE_FROM_ALL SYSTEM)
    return()
  endif()
  # Distributions package GoogleMock apart, and half an installation would shadow a whole one.
  find_path(gmock_headers gmock/gmock.h HINTS ${arg_PREFIX} PATH_SUFFIXES include NO_CACHE)
  if(gmock_headers)
    find_package(GTest 1.11 CONFIG QUIET HINTS ${arg_PREFIX})
  endif()
endfunction()

function(sluice_find_range_v3)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "PREFIX;SOURCE" "")
  # By header, since copies of a header-only library often come without their CMake package.
  find_path(SLUICE_RANGE_V3_INCLUDE_DIR range/v3/version.hpp HINTS ${arg_PREFIX} ${arg_SOURCE}
            PATH_SUFFIXES include)
  if(SLUICE_RANGE_V3_INCLUDE_DIR)
    add_library(range-v3::range-v3 INTERFACE IMPORTED)
    target_include_directories(range-v3::range-v3 INTERFACE ${SLUICE_RANGE_V3_INCLUDE_DIR})
  endif()
endfunction()

function(sluice_find_dlpack)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "PREFIX;SOURCE" "")
  find_path(SLUICE_DLPACK_INCLUDE_DIR dlpack/dlpack.h HINTS ${arg_PREFIX} ${arg_SOURCE}
            PATH_SUFFIXES include)
  if(SLUICE_DLPACK_INCLUDE_DIR)
    add_library(dlpack::dlpack INTERFACE IMPORTED)
    target_include_directories(dlpack::dlpack INTERFACE ${SLUICE_DLPACK_INCLUDE_DIR})
  endif()
endfunction()

function(sluice_find_benchmark)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "PREFIX;SOURCE" "")
  if(arg_SOURCE)
    set(BENCHMARK_ENABLE_TESTING OFF)
    set(BENCHMARK_ENABLE_INSTALL OFF)
    set(BENCHMARK_ENABLE_WERROR OFF)
    add_subdirectory(${arg_SOURCE} _deps/benchmark-build EXCLUDE_FROM_ALL SYSTEM)
  else()
    find_package(benchmark 1.7 CONFIG QUIET HINTS ${arg_PREFIX})
  endif()
endfunction()

# Sets `result` to the unpacked archive, or to nothing if it cannot be downloaded.
function(sluice_fetch result name url sha256)
  set(${result} "" PARENT_SCOPE)
  set(archive ${PROJECT_BINARY_DIR}/_deps/${name}-${sha256}.tar.gz)
  string(TOUPPER ${name} upper_name)
  if(NOT FETCHCONTENT_SOURCE_DIR_${upper_name} AND NOT EXISTS ${archive})
    if(FETCHCONTENT_FULLY_DISCONNECTED)
      return()
    endif()
    # FetchContent cannot survive a failed download, and we have better advice to give.
    message(STATUS "Downloading ${url}")
    file(DOWNLOAD ${url} ${archive}.part STATUS status INACTIVITY_TIMEOUT 30 TLS_VERIFY ON)
    list(POP_FRONT status code)
    if(NOT code EQUAL 0)
      message(STATUS "That failed: ${status}")
      return()
    endif()
    file(RENAME ${archive}.part ${archive})
  endif()
  # A SOURCE_SUBDIR that does not exist leaves it to the finder whether to add the project.
  FetchContent_Declare(${name} URL ${archive} URL_HASH SHA256=${sha256} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
  set(${result} ${${name}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

# Defines TARGET with sluice_find_<name>, or adds to the caller's lists of what is missing.
function(sluice_require name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TARGET;URL;SHA256" "CONDA;APT")
  if(NOT TARGET ${arg_TARGET})
    cmake_language(CALL sluice_find_${name})
  endif()

  # A parent project would not expect a package manager to run while it configures.
  if(NOT TARGET ${arg_TARGET} AND PROJECT_IS_TOP_LEVEL)
    # Without --no-deps, conda-forge's C++ and OpenMP runtimes would shadow the compiler's.
    execute_process(COMMAND bash ${PROJECT_SOURCE_DIR}/scripts/conda-install ${SLUICE_CONDA_DIR}
                            ${name} --no-deps ${arg_CONDA} RESULT_VARIABLE status)
    if(status EQUAL 0)
      cmake_language(CALL sluice_find_${name} PREFIX ${SLUICE_CONDA_DIR}/${name})
    endif()
  endif()

  if(NOT TARGET ${arg_TARGET})
    sluice_fetch(source ${name} ${arg_URL} ${arg_SHA256})
    if(source)
      cmake_language(CALL sluice_find_${name} SOURCE ${source})
    endif()
  endif()

  if(NOT TARGET ${arg_TARGET})
    set(missing ${missing} ${name} PARENT_SCOPE)
    set(missing_conda ${missing_conda} ${arg_CONDA} PARENT_SCOPE)
    set(missing_apt ${missing_apt} ${arg_APT} PARENT_SCOPE)
  endif()
endfunction()

function(sluice_find_dependencies)
  set(missing "")
  set(missing_conda "")
  set(missing_apt "")
  include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/sluice-toolkit.cmake)
  find_package(OpenMP REQUIRED COMPONENTS CXX)

  sluice_require(
    cccl
    TARGET Thrust::Thrust
    CONDA cccl=3.2.0
    URL https://github.com/NVIDIA/cccl/archive/refs/tags/v3.2.0.tar.gz
    SHA256 5e69383b2f3355291c7ca66625448d87686360c84c347a37ad439bb48fbea8e8)
  if(SLUICE_BUILD_TESTS)
    sluice_require(
      googletest
      TARGET GTest::gmock
      CONDA gtest=1.17.0 gmock=1.17.0
      APT libgtest-dev libgmock-dev
      URL https://github.com/google/googletest/archive/refs/tags/v1.17.0.tar.gz
      SHA256 65fab701d9829d38cb77c14acdc431d2108bfdbf8979e40eb8ae567edf10b27c)
    sluice_require(
      range_v3
      TARGET range-v3::range-v3
      CONDA range-v3=0.12.0
      APT librange-v3-dev
      URL https://github.com/ericniebler/range-v3/archive/refs/tags/0.12.0.tar.gz
      SHA256 015adb2300a98edfceaf0725beec3337f542af4915cec4d0b89fa0886f4ba9cb)
  endif()
  if(SLUICE_BUILD_TESTS OR SLUICE_BUILD_PYTHON)
    sluice_require(
      dlpack
      TARGET dlpack::dlpack
      CONDA dlpack=1.3
      APT libdlpack-dev
      URL https://github.com/dmlc/dlpack/archive/v1.3.tar.gz
      SHA256 f3d567f885f6c142183afc91a58873b31d0e0b36faa2e45c232b98c74596404f)
  elseif(SLUICE_BUILD_EXAMPLES)
    sluice_find_dlpack()
  endif()
  if(SLUICE_BUILD_BENCH)
    sluice_require(
      benchmark
      TARGET benchmark::benchmark
      CONDA benchmark=1.9.5
      APT libbenchmark-dev
      URL https://github.com/google/benchmark/archive/v1.9.5.tar.gz
      SHA256 9631341c82bac4a288bef951f8b26b41f69021794184ece969f8473977eaa340)
  endif()

  if(missing)
    find_program(apt_get apt-get NO_CACHE)
    if(apt_get AND NOT "cccl" IN_LIST missing)
      string(JOIN " " command "sudo apt-get install" ${missing_apt})
    else()
      string(JOIN " " command "conda install -c conda-forge" ${missing_conda})
    endif()
    list(JOIN missing ", " missing)
    message(FATAL_ERROR "Not installed, and could not be downloaded: ${missing}. To install:\n"
                        "  ${command}\n")
  endif()
endfunction()
