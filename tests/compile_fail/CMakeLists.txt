# Each file is a mistake, with the message that it must get; check.cmake has the format.

if(SLUICE_SANITIZE)
  return() # Nothing runs here, so the sanitizers would add nothing.
endif()

# The compiler is called directly: tests that build a target cannot run side by side.
set(includes "$<TARGET_PROPERTY:sluice,INTERFACE_INCLUDE_DIRECTORIES>"
             "$<TARGET_PROPERTY:range-v3::range-v3,INTERFACE_INCLUDE_DIRECTORIES>")
set(includes "$<FILTER:${includes},EXCLUDE,^(/usr/include)?$>")
set(definitions "$<FILTER:$<TARGET_PROPERTY:sluice,INTERFACE_COMPILE_DEFINITIONS>,INCLUDE,.>")
set(flags "-I$<JOIN:${includes},;-I>" "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>")

if(SLUICE_BACKEND STREQUAL "cuda")
  list(GET CMAKE_CUDA_ARCHITECTURES 0 architecture)
  string(REGEX REPLACE "^([0-9]+[a-z]?).*" "sm_\\1" architecture ${architecture})
  set(compile ${CMAKE_CUDA_COMPILER} ${flags} --extended-lambda -arch=${architecture} -c -o /dev/null)
  if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND compile -ccbin ${CMAKE_CUDA_HOST_COMPILER})
  endif()
  set(precompiled "")
else()
  separate_arguments(openmp_flags NATIVE_COMMAND "${OpenMP_CXX_FLAGS}")
  set(compile ${CMAKE_CXX_COMPILER} ${flags} ${openmp_flags} -fsyntax-only -x c++)

  # Parsing the headers is most of a case's time, so it is done once.
  set(precompiled ${CMAKE_CURRENT_BINARY_DIR}/precompiled.hpp)
  file(CONFIGURE OUTPUT ${precompiled} CONTENT "#include <sluice/sluice.hpp>\n")
  add_test(NAME compile_fail.precompile
           COMMAND ${CMAKE_CXX_COMPILER} "${flags}" ${openmp_flags} -std=c++20 -x c++-header
                   ${precompiled} -o ${precompiled}.gch COMMAND_EXPAND_LISTS)
  set_tests_properties(compile_fail.precompile PROPERTIES FIXTURES_SETUP precompiled LABELS
                                                          compile_fail)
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

  set(command ${compile})
  file(STRINGS ${source} needs_mpi REGEX "^// needs MPI$")
  if(needs_mpi AND NOT TARGET sluice::mpi)
    continue()
  elseif(needs_mpi)
    list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_flags)
    list(APPEND command ${mpi_flags} -DOMPI_SKIP_MPICXX)
  endif()

  cmake_path(GET source STEM name)
  add_test(NAME compile_fail.${name}
           COMMAND ${CMAKE_COMMAND} "-DSOURCE=${source}" "-DCOMPILE=${command}"
                   "-DPRECOMPILED=${precompiled}" -DFIRST_ONLY=$<STREQUAL:${CMAKE_CXX_COMPILER_ID},Clang>
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
  set_tests_properties(compile_fail.${name} PROPERTIES LABELS "${labels}" FIXTURES_REQUIRED
                                                       precompiled)
endforeach()
