// error: a filtered pipeline has no fixed positions
// needs MPI
#include <sluice/interop/mpi.hpp>
#include <vector>

using namespace sluice;

auto items(const std::vector<int>& v) { return shard(MPI_COMM_WORLD, v | nonzero()) | count(); }
