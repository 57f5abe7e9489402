# tests/mpi/bench/run builds this on request.
set(CMAKE_CXX_FLAGS_RELEASE "-O3 -DNDEBUG")
sluice_add_program(mpi_bench scaling.cpp)
target_link_libraries(mpi_bench PRIVATE sluice::mpi)
set_target_properties(mpi_bench PROPERTIES EXCLUDE_FROM_ALL ON)
