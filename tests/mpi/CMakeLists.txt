# One executable, run on 1, 2, 3 and 5 ranks. The .cpp files hold host pipelines, which spares nvcc.

if(NOT TARGET sluice::mpi)
  sluice_add_test(mpi mpi sh -c "echo 'No MPI was found.' && exit 77")
  return()
endif()

sluice_add_program(mpi_tests main.cpp device_test.cu host_test.cpp failure_test.cpp keys_test.cpp)
target_link_libraries(mpi_tests PRIVATE sluice::mpi GTest::gmock GTest::gtest)

foreach(ranks 1 2 3 5)
  set(arguments --gtest_brief=1 --gtest_output=xml:${PROJECT_BINARY_DIR}/results/mpi.${ranks}.xml)
  if(SLUICE_SANITIZE OR NOT ranks EQUAL 2)
    list(APPEND arguments --gtest_filter=-*Huge*)
  endif()
  sluice_add_mpi_test(mpi.${ranks} mpi ${ranks} mpi_tests ${arguments})
endforeach()
set_tests_properties(mpi.2 PROPERTIES RESOURCE_LOCK memory)

if(SLUICE_BACKEND STREQUAL "host")
  add_subdirectory(bench)
endif()
