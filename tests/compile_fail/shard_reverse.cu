// error: this stage needs its neighbours
// needs MPI
#include <sluice/interop/mpi.hpp>
#include <vector>

using namespace sluice;

auto items(const std::vector<int>& v) { return shard(MPI_COMM_WORLD, v) | reverse() | first(); }
