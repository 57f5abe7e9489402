# Each file is a mistake, with the message that it must get; check.cmake has the format.

if(SLUICE_SANITIZE)
  return() # Nothing runs here, so the sanitizers would add nothing.
endif()

# The compiler is called directly: tests that build a target cannot run side by side.
if(SLUICE_BACKEND STREQUAL "cuda")
  list(GET CMAKE_CUDA_ARCHITECTURES 0 architecture)
  string(REGEX REPLACE "^([0-9]+[a-z]?).*" "sm_\\1" architecture ${architecture})
  set(compile ${CMAKE_CUDA_COMPILER} --extended-lambda -arch=${architecture} -c -o /dev/null)
  if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND compile -ccbin ${CMAKE_CUDA_HOST_COMPILER})
  endif()
else()
  separate_arguments(openmp_flags NATIVE_COMMAND "${OpenMP_CXX_FLAGS}")
  set(compile ${CMAKE_CXX_COMPILER} ${openmp_flags} -fsyntax-only -x c++)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cu)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
foreach(source IN LISTS sources)
  set(labels compile_fail)
  file(STRINGS ${source} cuda_only REGEX "^// cuda only$")
  if(cuda_only AND SLUICE_BACKEND STREQUAL "host")
    continue()
  elseif(NOT cuda_only)
    list(APPEND labels either_compiler)
  endif()

  cmake_path(GET source STEM name)
  add_test(
    NAME compile_fail.${name}
    COMMAND
      ${CMAKE_COMMAND} "-DSOURCE=${source}" "-DCOMPILE=${compile}"
      "-DINCLUDES=${PROJECT_SOURCE_DIR}/tests;$<TARGET_PROPERTY:sluice,INTERFACE_INCLUDE_DIRECTORIES>"
      "-DDEFINITIONS=$<TARGET_PROPERTY:sluice,INTERFACE_COMPILE_DEFINITIONS>"
      -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
  set_tests_properties(compile_fail.${name} PROPERTIES LABELS "${labels}")
endforeach()
