// A signal is too long for one GPU, so each MPI rank holds a part of it. Find how many samples lie
// above a threshold, the first and the last of them, and the five tallest, by their global indices.
//
// Usage: mpiexec -n RANKS distributed_threshold [FILE.f32 THRESHOLD]
#include <mpi.h>
#include <thrust/device_vector.h>

#include <algorithm>
#include <cmath>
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

#include "support/recipe.hpp"
#include "support/signal_file.hpp"

#if !defined(SLUICE_BACKEND_HOST)
#include <cuda_runtime_api.h>
#endif

using namespace sluice;

constexpr int podium = 5;
constexpr index_t none = -1;

using indexed_sample = cuda::std::tuple<index_t, float>;

struct findings {
  index_t hits = 0;
  index_t first = none;
  index_t last = none;
  index_t index_sum = 0;
  std::vector<indexed_sample> tallest;  // on rank 0
};

int world(int (*query)(MPI_Comm, int*)) {
  int value = 0;
  query(MPI_COMM_WORLD, &value);
  return value;
}

// The loop that the pipelines replace. Each rank goes on from where the one before it stopped.
findings loop_above(const std::vector<float>& part, double threshold) {
  struct {
    index_t index = 0, hits = 0, first = none, last = none, index_sum = 0, kept = 0;
    index_t at[podium + 1] = {};
    float height[podium + 1] = {};
  } s;
  const int rank = world(MPI_Comm_rank);
  for (int turn = 0; turn < world(MPI_Comm_size); ++turn) {
    for (index_t i = 0; turn == rank && i < std::ssize(part); ++i, ++s.index) {
      const float x = part[i];
      if (x > threshold) {
        if (s.hits++ == 0) s.first = s.index;
        s.last = s.index;
        s.index_sum += s.index;
      }
      index_t place = s.kept;
      for (; place > 0 && !std::isnan(x) && !(x <= s.height[place - 1]); --place) {
        s.at[place] = s.at[place - 1];
        s.height[place] = s.height[place - 1];
      }
      s.at[place] = s.index;
      s.height[place] = x;
      if (s.kept < podium) ++s.kept;
    }
    MPI_Bcast(&s, sizeof(s), MPI_BYTE, turn, MPI_COMM_WORLD);
  }
  findings found{s.hits, s.first, s.last, s.index_sum, {}};
  for (index_t i = 0; i < s.kept; ++i) found.tallest.emplace_back(s.at[i], s.height[i]);
  return found;
}

findings pipelines_above(context& ctx, const thrust::device_vector<float>& part, double threshold) {
  const auto signal = shard(MPI_COMM_WORLD, part) | on(ctx);
  const auto hits = signal | where(_1 > threshold) | indices();
  return {.hits = hits | count(),
          .first = hits | first(none),
          .last = hits | sluice::max(none),
          .index_sum = hits | sum(),
          .tallest = signal | top_k(podium) | with_indices() | to<std::vector>()};
}

// Where the part of `rank` begins, among `n` samples.
index_t part_start(index_t n, int rank) { return n * rank / world(MPI_Comm_size); }

std::vector<float> read_part(const std::filesystem::path& path, int rank) {
  const auto refuse = [&](const std::string& why) {
    throw std::runtime_error(path.string() + ": " + why);
  };
  if (path.extension() != ".f32") refuse("give raw 32-bit floats, in a file named .f32");
  std::error_code error;
  const auto bytes = static_cast<index_t>(std::filesystem::file_size(path, error));
  if (error) refuse("cannot open it: " + error.message());
  if (bytes == 0) refuse("there are no numbers in it");
  constexpr index_t width = sizeof(float);
  if (bytes % width != 0) refuse("truncated: its size is not a whole number of 4-byte floats");

  const index_t start = part_start(bytes / width, rank);
  std::vector<float> part(part_start(bytes / width, rank + 1) - start);
  std::ifstream file(path, std::ios::binary);
  file.seekg(start * width).read(reinterpret_cast<char*>(part.data()), std::ssize(part) * width);
  if (!file) refuse("cannot read it");
  return part;
}

// Two tones, whose peaks pass 1.2 only where they coincide.
std::vector<float> make_part(int rank) {
  constexpr index_t n = 1'000'000;
  std::vector<float> part;
  for (index_t i = part_start(n, rank); i < part_start(n, rank + 1); ++i) {
    const double time = 0.01 * static_cast<double>(i);
    part.push_back(static_cast<float>(std::sin(time) + (0.25 * std::sin(7.3 * time))));
  }
  return part;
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
