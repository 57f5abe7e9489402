// Pipelines over the ranks of an MPI communicator: shard, rebalance and collect.
#pragma once

#include <sluice/interop/mpi/collect.hpp>
#include <sluice/interop/mpi/rebalance.hpp>
#include <sluice/interop/mpi/shard.hpp>
#include <sluice/sluice.hpp>
