# Defines sluice::mpi where there is an MPI. It is all headers, so an installed Sluice serves any
# MPI, and needs none when it is built.

find_package(MPI QUIET COMPONENTS CXX)
if(TARGET MPI::MPI_CXX AND NOT TARGET sluice::mpi)
  add_library(sluice::mpi INTERFACE IMPORTED ${sluice_mpi_scope})
  target_link_libraries(sluice::mpi INTERFACE sluice::sluice MPI::MPI_CXX)
endif()
