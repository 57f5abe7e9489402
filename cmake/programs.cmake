# How Sluice's own tests, recipes and benchmarks are compiled. None of this reaches a consumer.

function(sluice_enable_warnings target)
  set(cxx_flags -Wall -Wextra -Wpedantic)
  # g++ sees an uninitialised tile state in the stubs of CUB's scans.
  set(cuda_flags -Xcompiler=-Wall,-Wextra,-Wno-maybe-uninitialized)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
    # g++ 12 sees an overlapping copy in "text" + std::string.
    list(APPEND cxx_flags -Wno-restrict)
    list(APPEND cuda_flags -Xcompiler=-Wno-restrict)
  endif()
  if(SLUICE_WARNINGS_AS_ERRORS)
    list(APPEND cxx_flags -Werror)
    list(APPEND cuda_flags -Werror=all-warnings -Xcompiler=-Werror)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>"
                                           "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
endfunction()

# Makes `target` a user of Sluice on either back end: on the host its .cu files are plain C++.
function(sluice_configure_target target)
  target_link_libraries(${target} PRIVATE sluice::sluice)
  sluice_enable_warnings(${target})
  if(SLUICE_BACKEND STREQUAL "cuda")
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all>)
  else()
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cu$")
    set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
  endif()
endfunction()

# sluice_add_program(<target> <source>...)
function(sluice_add_program target)
  add_executable(${target} ${ARGN})
  sluice_configure_target(${target})
endfunction()

# sluice_add_test(<name> <label> <command>...): the command exits 0, or 77 if it cannot run here.
function(sluice_add_test name label)
  add_test(NAME ${name} COMMAND ${ARGN})
  # Idle OpenMP threads spin by default, which starves the tests that run beside them.
  set_tests_properties(${name} PROPERTIES LABELS "${label}" SKIP_RETURN_CODE 77
                                          ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

# sluice_add_mpi_test(<name> <label> <ranks> <target> <argument>... [UNDER <command>...])
function(sluice_add_mpi_test name label ranks target)
  cmake_parse_arguments(PARSE_ARGV 4 arg "" "" UNDER)
  sluice_add_test(${name} ${label} ${arg_UNDER} ${PROJECT_SOURCE_DIR}/scripts/mpi-run ${ranks}
                  $<TARGET_FILE:${target}> ${arg_UNPARSED_ARGUMENTS})
  # A rank that is left waiting must not hang the suite.
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
  # Open MPI leaks on its own.
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE}
                                            ASAN_OPTIONS=detect_leaks=0)
endfunction()
