file(GLOB support_sources CONFIGURE_DEPENDS programs/support/*.cpp)
add_library(recipe_support STATIC EXCLUDE_FROM_ALL ${support_sources})
target_include_directories(recipe_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/programs)
target_compile_features(recipe_support PUBLIC cxx_std_20)
sluice_enable_warnings(recipe_support)

if(NOT SLUICE_BUILD_EXAMPLES)
  return()
endif()

# cuRAND's host generators need no GPU, so either back end uses it where there is a toolkit.
function(use_curand target)
  if(TARGET CUDA::curand)
    target_link_libraries(${target} PRIVATE CUDA::curand)
    target_compile_definitions(${target} PRIVATE SLUICE_HAVE_CURAND)
  endif()
endfunction()

file(GLOB recipes CONFIGURE_DEPENDS *.cu programs/*.cu)
if(NOT TARGET sluice::mpi)
  list(FILTER recipes EXCLUDE REGEX "/distributed_[^/]*$")
endif()

if(SLUICE_GROUP_RECIPES)
  include(${PROJECT_SOURCE_DIR}/cmake/unity.cmake)
  sluice_unity_groups(groups recipes SOURCES ${recipes} ${CMAKE_CURRENT_SOURCE_DIR}/python/above.cu
                      PROGRAMS)
  add_library(recipe_groups OBJECT ${groups})
  sluice_configure_target(recipe_groups)
  target_link_libraries(recipe_groups PRIVATE recipe_support dlpack::dlpack
                                              $<TARGET_NAME_IF_EXISTS:sluice::mpi>)
  use_curand(recipe_groups)
  # Only the real main() may leave out its return.
  target_compile_options(
    recipe_groups
    PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-return-type>
            "$<$<COMPILE_LANGUAGE:CUDA>:--diag-suppress=940;-Xcompiler=-Wno-return-type>")
  return()
endif()

# Parsing Sluice is most of a short recipe's compile, so a build of them all does it once.
# With Sluice in a precompiled header, clang 22 gets a concept wrong that it gets right without.
set(precompiles OFF)
if(SLUICE_BUILD_TESTS AND SLUICE_BACKEND STREQUAL "host" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(precompiles ON)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(recipe_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  sluice_configure_target(recipe_headers)
  target_precompile_headers(recipe_headers PRIVATE <sluice/sluice.hpp>)
endif()

foreach(source IN LISTS recipes)
  cmake_path(GET source STEM name)
  sluice_add_program(recipe_${name} ${source})
  set_target_properties(recipe_${name} PROPERTIES OUTPUT_NAME ${name})

  set(checker "")
  if(source MATCHES "/programs/[^/]*$")
    target_link_libraries(recipe_${name} PRIVATE recipe_support)
  else()
    set(checker ${PROJECT_SOURCE_DIR}/tests/examples/check_output ${source})
  endif()

  if(name MATCHES "^distributed_")
    target_link_libraries(recipe_${name} PRIVATE sluice::mpi)
    sluice_add_mpi_test(recipe.${name} recipe 3 recipe_${name} UNDER ${checker})
  else()
    sluice_add_test(recipe.${name} recipe ${checker} $<TARGET_FILE:recipe_${name}>)
    if(precompiles AND NOT name STREQUAL "random_fill")
      target_precompile_headers(recipe_${name} REUSE_FROM recipe_headers)
    endif()
  endif()
endforeach()

if(TARGET dlpack::dlpack)
  add_subdirectory(python)
endif()

if(TARGET recipe_random_fill)
  use_curand(recipe_random_fill)
endif()
