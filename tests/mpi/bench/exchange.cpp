// Sorts, groups and ranks on shards: their time beside one process with a thread for each rank, the
// bytes that a rank sends, and its peak memory. Prints a row for each pipeline.
#include <malloc.h>
#include <mpi.h>
#include <omp.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <limits>
#include <sluice/interop/mpi.hpp>
#include <string>
#include <thread>
#include <vector>

#include "timing.hpp"

using namespace sluice;
using bench::world;

namespace {

constexpr index_t all_items = index_t{1} << 25;
constexpr int samples = 5;

double sent_bytes = 0;

void count_sent(int items, MPI_Datatype type, int receivers) {
  int bytes = 0;
  MPI_Type_size(type, &bytes);
  sent_bytes += static_cast<double>(items) * bytes * receivers;
}

double status_bytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  std::string word;
  double kibibytes = 0;
  while (status >> word && word != field) status.ignore(std::numeric_limits<int>::max(), '\n');
  status >> kibibytes;
  return 1024 * kibibytes;
}

/// The most memory that `work` holds at once.
template <class Work>
double peak_bytes(const Work& work) {
  std::ofstream("/proc/self/clear_refs") << 5;  // the peak starts again from here
  const double before = status_bytes("VmRSS:");
  work();
  return status_bytes("VmHWM:") - before;
}

/// Sleeps, so that the ranks which wait leave their cores to one which works.
void wait_for_all() {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

std::vector<std::uint32_t> keys_between(index_t first, index_t last) {
  return iota(first, last) | on(host) | transform([](index_t i) {
           const std::uint64_t mixed = static_cast<std::uint64_t>(i) * 0x9E3779B97F4A7C15;
           return static_cast<std::uint32_t>(((mixed ^ (mixed >> 31)) * 0xBF58476D1CE4E5B9) >> 32);
         });
}

/// `run(source, part)` may overwrite the part, and gives a number that depends on all its results.
template <class Run>
void compare(const char* name, const Run& run) {
  const int rank = world(MPI_Comm_rank);
  const int ranks = world(MPI_Comm_size);
  std::vector<double> alone;
  std::uint64_t expected = 0;
  omp_set_num_threads(ranks);
  for (int i = 0; rank == 0 && i < samples; ++i) {
    auto whole = keys_between(0, all_items);
    const double start = MPI_Wtime();
    expected = run(whole, whole);
    alone.push_back(MPI_Wtime() - start);
  }
  omp_set_num_threads(1);
  wait_for_all();

  const index_t share = all_items / ranks;
  const double share_bytes = static_cast<double>(share) * sizeof(std::uint32_t);
  std::vector<double> together;
  std::uint64_t found = 0;
  double held = 0;
  for (int i = 0; i < samples; ++i) {
    auto part = keys_between(rank * share, (rank + 1) * share);
    const auto work = [&] {
      sent_bytes = 0;
      found = run(shard(MPI_COMM_WORLD, part), part);
    };
    held = std::max(held, peak_bytes([&] { together.push_back(bench::seconds_of(work)); }));
  }
  const double sent = bench::greatest(sent_bytes);
  const double peak = bench::greatest(held + share_bytes);
  if (rank != 0) return;
  if (found != expected) {
    std::fprintf(stderr, "%s: the shard and the one process differ\n", name);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  std::printf("| `%s` | %d | %.0f | %.0f | %.3f | %.2f |\n", name, ranks,
              1e3 * bench::median(alone), 1e3 * bench::median(together), sent / (1 << 20),
              peak / share_bytes);
}

void measure() {
  const auto checksum = transform([](index_t place, std::uint64_t value) {
                          return static_cast<std::uint64_t>(place + 1) * value;
                        }) |
                        sum();
  compare("sort, into", [&](const auto& items, auto& part) {
    items | sort() | into(part);
    return items | enumerate() | checksum;
  });
  compare("sort, to", [&](const auto& items, auto& part) {
    part = items | sort() | to<std::vector>();
    return items | enumerate() | checksum;
  });
  compare("group_by of 10^4 keys", [&](const auto& items, auto& /*part*/) {
    return items | group_by(_1 % 10'000, sum()) | checksum;
  });
  compare("quantile", [](const auto& items, auto& /*part*/) { return items | quantile(0.5, 0); });
}

}  // namespace

// MPI's profiling interface. A collective counts as one copy for each other rank.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int MPI_Isend(const void* data, int items, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  count_sent(items, type, 1);
  return PMPI_Isend(data, items, type, to, tag, comm, request);
}

int MPI_Allgather(const void* data, int items, MPI_Datatype type, void* all, int each,
                  MPI_Datatype all_type, MPI_Comm comm) {
  count_sent(each, all_type, world(MPI_Comm_size) - 1);
  return PMPI_Allgather(data, items, type, all, each, all_type, comm);
}

int MPI_Allreduce(const void* data, void* out, int items, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  count_sent(items, type, world(MPI_Comm_size) - 1);
  return PMPI_Allreduce(data, out, items, type, op, comm);
}

int MPI_Alltoall(const void* data, int items, MPI_Datatype type, void* all, int each,
                 MPI_Datatype all_type, MPI_Comm comm) {
  count_sent(each, all_type, world(MPI_Comm_size) - 1);
  return PMPI_Alltoall(data, items, type, all, each, all_type, comm);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

int main(int argc, char** argv) {
  // Else the heap keeps freed blocks, which hides the memory of later runs.
  mallopt(M_MMAP_THRESHOLD, 1 << 17);  // NOLINT(concurrency-mt-unsafe): there is one thread
  MPI_Init(&argc, &argv);
  measure();
  MPI_Finalize();
}
