// Totals by key, and the ten largest, over rows that no MPI rank holds whole. Replaces:
//   a map on each rank; an all-to-all of its entries; a merge; a gather and a sort on rank 0
#include <iostream>
#include <sluice/interop/mpi.hpp>

int main(int argc, char** argv) {
  using namespace sluice;
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  // This rank's part of 100,000 rows. Row i is a sale of i % 7 cents by store i % 101.
  const auto row = iota(100'000 * rank / ranks, 100'000 * (rank + 1) / ranks);
  const auto sales = zip(row | transform(_1 % 101), row | transform(_1 % 7));

  const auto best = shard(MPI_COMM_WORLD, sales) | group_by(_1, transform(_2) | sum()) |
                    top_k(10, _2) | transform(_1) | to<buffer>();  // all on rank 0

  if (rank == 0) std::cout << best << '\n';
  MPI_Finalize();
  // [3, 6, 4, 13, 20, 27, 34, 41, 48, 55]
}
