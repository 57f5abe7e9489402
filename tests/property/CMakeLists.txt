sluice_add_test_folder(property)
# Plain C++, which compiles range-v3 several times faster than nvcc does.
target_sources(property_tests PRIVATE check.cpp model.cpp model_batches.cpp model_keys.cpp sample.cpp)

set(SLUICE_COMPOSITION_SEED "" CACHE STRING "The seed of the random compositions, if not the default")
set(SLUICE_COMPOSITIONS "" CACHE STRING "The number of random compositions, if not the default")
foreach(setting SLUICE_COMPOSITION_SEED SLUICE_COMPOSITIONS)
  if(NOT "${${setting}}" STREQUAL "")
    target_compile_definitions(property_tests PRIVATE ${setting}=${${setting}})
  endif()
endforeach()
