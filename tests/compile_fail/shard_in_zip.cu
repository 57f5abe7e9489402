// error: a shard can only begin a pipeline
// needs MPI
#include <sluice/interop/mpi.hpp>
#include <vector>

using namespace sluice;

auto items(const std::vector<int>& v) { return zip(shard(MPI_COMM_WORLD, v), v); }
