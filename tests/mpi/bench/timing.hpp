// What the benchmarks on ranks share.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <vector>

namespace bench {

inline int world(int (*query)(MPI_Comm, int*)) {
  int value = 0;
  query(MPI_COMM_WORLD, &value);
  return value;
}

/// Of all ranks. It goes past any profiling wrapper.
inline double greatest(double value) {
  PMPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

/// The time of the slowest rank.
template <class Work>
double seconds_of(const Work& work) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  work();
  return greatest(MPI_Wtime() - start);
}

inline double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

}  // namespace bench
