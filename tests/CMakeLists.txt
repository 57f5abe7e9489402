include(${PROJECT_SOURCE_DIR}/cmake/unity.cmake)

# The suite takes far longer to compile than to run. This also keeps assertions on.
set(CMAKE_CXX_FLAGS_RELEASE -O1)
set(CMAKE_CUDA_FLAGS_RELEASE -O1)

include_directories(${CMAKE_CURRENT_SOURCE_DIR})

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support OBJECT ${support_sources})
sluice_configure_target(test_support)
target_link_libraries(test_support PUBLIC GTest::gmock GTest::gtest range-v3::range-v3)
# It must come before range-v3, whichever file of a group is the first to include that.
target_compile_options(test_support
                       INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:--pre-include=sluice/interop/range_v3.hpp>)
if(SLUICE_BACKEND STREQUAL "host")
  # Saves about 3 s a group. Our own headers stay out, so that editing one does not rebuild this.
  target_precompile_headers(test_support PRIVATE <gmock/gmock.h> <gtest/gtest.h> <ranges>
                            <thrust/device_vector.h> <thrust/functional.h> <thrust/host_vector.h>)
endif()

# sluice_add_test_folder(<folder>): tests/<folder>/*_test.cu become the executable <folder>_tests
# and the CTest test <folder>. Any further arguments are more sources.
function(sluice_add_test_folder folder)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${folder}/*_test.cu)
  sluice_unity_groups(groups ${folder} SOURCES ${sources} ${ARGN})
  sluice_add_program(${folder}_tests ${groups})
  target_link_libraries(${folder}_tests PRIVATE test_support)
  if(SLUICE_BACKEND STREQUAL "host")
    target_precompile_headers(${folder}_tests REUSE_FROM test_support)
  endif()

  set(arguments --gtest_brief=1 --gtest_output=xml:${PROJECT_BINARY_DIR}/results/${folder}.xml)
  if(SLUICE_SANITIZE)
    list(APPEND arguments --gtest_filter=-*Huge*)
  endif()
  sluice_add_test(${folder} unit ${folder}_tests ${arguments})
  # One at a time, since a Huge case takes most of a machine's memory.
  set_tests_properties(${folder} PROPERTIES RESOURCE_LOCK memory)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cu */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
list(REMOVE_ITEM folders bench docs package support)
foreach(folder IN LISTS folders)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  else()
    sluice_add_test_folder(${folder})
  endif()
endforeach()

include(${PROJECT_SOURCE_DIR}/cmake/header_check.cmake)
