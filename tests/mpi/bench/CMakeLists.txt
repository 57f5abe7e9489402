# The scripts in this folder build these on request.
set(CMAKE_CXX_FLAGS_RELEASE "-O3 -DNDEBUG")
sluice_add_program(mpi_bench scaling.cpp)
sluice_add_program(mpi_exchange_bench exchange.cpp)
foreach(target mpi_bench mpi_exchange_bench)
  target_link_libraries(${target} PRIVATE sluice::mpi)
  set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
endforeach()
