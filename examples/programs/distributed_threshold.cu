// A signal is too long for one GPU, so each MPI rank holds a part of it. Find how many samples lie
// above a threshold, the first and the last of them, and the five tallest, by their global indices.
//
// Usage: mpiexec -n RANKS distributed_threshold [FILE.f32 THRESHOLD]
#include <mpi.h>
#include <thrust/device_vector.h>

#include <algorithm>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <limits>
#include <optional>
#include <sluice/interop/mpi.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "checks/distributed_threshold.hpp"
#include "support/recipe.hpp"
#include "support/signal_file.hpp"

#if !defined(SLUICE_BACKEND_HOST)
#include <cuda_runtime_api.h>
#endif

using namespace sluice;
using namespace distributed_threshold_checks;

findings pipelines_above(context& ctx, const thrust::device_vector<float>& part, double threshold) {
  const auto signal = shard(MPI_COMM_WORLD, part) | on(ctx);
  const auto hits = signal | where(_1 > threshold) | indices();
  return {.hits = hits | count(),
          .first = hits | first(none),
          .last = hits | sluice::max(none),
          .index_sum = hits | sum(),
          .tallest = signal | top_k(podium) | with_indices() | to<std::vector>()};
}

// The ranks of one machine take its GPUs in turn.
void choose_gpu() {
#if !defined(SLUICE_BACKEND_HOST)
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int place = 0;
  MPI_Comm_rank(machine, &place);
  MPI_Comm_free(&machine);
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) == cudaSuccess && gpus > 0) cudaSetDevice(place % gpus);
#endif
}

// Pipelines fail on all ranks together. This does the same for other work, so that no rank is left
// waiting, and prints the lowest rank's error.
template <class Work>
bool all_succeed(const Work& work) {
  const int rank = world(MPI_Comm_rank);
  int culprit = std::numeric_limits<int>::max();
  std::string message;
  try {
    work();
  } catch (const std::exception& error) {
    culprit = rank;
    message = error.what();
  }
  MPI_Allreduce(MPI_IN_PLACE, &culprit, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (culprit == rank) std::cerr << "error: " << message << '\n';
  return culprit == std::numeric_limits<int>::max();
}

void check(const findings& found, const findings& expected) {
  recipe::require_agreement(found.hits == expected.hits && found.first == expected.first &&
                                found.last == expected.last &&
                                found.index_sum == expected.index_sum,
                            "hits");
  const auto index = [](const indexed_sample& sample) { return cuda::std::get<0>(sample); };
  recipe::require_agreement(std::ranges::equal(found.tallest, expected.tallest, {}, index, index),
                            "tallest");
}

void print(const findings& found, double threshold) {
  std::cout << "ranks: " << world(MPI_Comm_size) << '\n'
            << found.hits << " samples are above " << threshold;
  if (found.hits != 0) {
    std::cout << "; first index " << found.first << ", last index " << found.last
              << ", sum of the indices " << found.index_sum;
  }
  std::cout << "\nthe tallest:\n";
  for (const auto& [index, height] : found.tallest) {
    std::cout << "  " << height << " at " << index << '\n';
  }
}

bool distributed_threshold(const std::vector<std::string_view>& args) {
  const int rank = world(MPI_Comm_rank);
  choose_gpu();

  double threshold = 1.2;
  std::vector<float> samples;
  std::optional<context> ctx;
  std::optional<thrust::device_vector<float>> part;
  const auto load = [&] {
    if (!args.empty() && args.size() != 2) {
      throw std::runtime_error(
          "give both a file and a threshold, or neither: distributed_threshold [FILE.f32 "
          "THRESHOLD]");
    }
    if (!args.empty()) threshold = recipe::parse_number(args[1], "THRESHOLD");
    samples = args.empty() ? make_part(rank) : read_part(args[0], rank);
    ctx.emplace();
    part.emplace(samples);
  };
  const auto search = [&] {
    const findings found = pipelines_above(*ctx, *part, threshold);
    const findings expected = loop_above(samples, threshold);
    if (rank != 0) return;
    check(found, expected);
    print(found, threshold);
  };
  return all_succeed(load) && all_succeed(search);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const bool succeeded = distributed_threshold({argv + 1, argv + argc});
  MPI_Finalize();
  return succeeded ? 0 : 1;
}
