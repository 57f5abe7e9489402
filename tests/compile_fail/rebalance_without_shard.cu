// error: start the pipeline from shard
// needs MPI
#include <sluice/interop/mpi.hpp>
#include <vector>

using namespace sluice;

auto items(const std::vector<int>& v) { return v | rebalance() | count(); }
