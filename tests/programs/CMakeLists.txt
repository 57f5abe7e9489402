# Each file is a whole program, for what only a process can show, such as a clean exit.
# It passes if it exits 0 and prints nothing. Those named gpu_* need the CUDA back end, and host_*
# the host one.

file(GLOB sources CONFIGURE_DEPENDS *.cu)
if(SLUICE_BACKEND STREQUAL "cuda")
  list(FILTER sources EXCLUDE REGEX "/host_[^/]*$")
else()
  list(FILTER sources EXCLUDE REGEX "/gpu_[^/]*$")
endif()
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  sluice_add_program(program_${name} ${source})
  sluice_add_test(program.${name} program program_${name})
  set_tests_properties(program.${name} PROPERTIES FAIL_REGULAR_EXPRESSION ".")
endforeach()

# LeakSanitizer warns of the threads that a forked child lacks.
set_property(TEST program.forked_child APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
target_compile_definitions(program_per_thread_stream PRIVATE CUDA_API_PER_THREAD_DEFAULT_STREAM)
if(SLUICE_BACKEND STREQUAL "cuda")
  # It waits for the GPU thousands of times, which is too slow while other processes have turns.
  set_tests_properties(program.gpu_neighbours PROPERTIES RUN_SERIAL ON)
  foreach(call IN ITEMS cudaDeviceGetAttribute cudaMemPoolCreate cudaFree)
    target_link_options(program_gpu_mocked PRIVATE LINKER:--wrap=${call})
  endforeach()
else()
  set_target_properties(program_host_gnu_dialect PROPERTIES CXX_EXTENSIONS ON)
endif()
