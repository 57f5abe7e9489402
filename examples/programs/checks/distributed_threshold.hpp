// For distributed_threshold.cu: its data, and the serial loops that its results are checked
// against.
#pragma once

#include <mpi.h>
#include <cmath>
#include <cuda/std/tuple>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace distributed_threshold_checks {

using sluice::index_t;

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

inline int world(int (*query)(MPI_Comm, int*)) {
  int value = 0;
  query(MPI_COMM_WORLD, &value);
  return value;
}

// Each rank goes on from where the one before it stopped.
inline findings loop_above(const std::vector<float>& part, double threshold) {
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

// Where the part of `rank` begins, among `n` samples.
inline index_t part_start(index_t n, int rank) { return n * rank / world(MPI_Comm_size); }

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
inline std::vector<float> make_part(int rank) {
  constexpr index_t n = 1'000'000;
  std::vector<float> part;
  for (index_t i = part_start(n, rank); i < part_start(n, rank + 1); ++i) {
    const double time = 0.01 * static_cast<double>(i);
    part.push_back(static_cast<float>(std::sin(time) + (0.25 * std::sin(7.3 * time))));
  }
  return part;
}

}  // namespace distributed_threshold_checks
