// Cuts a sequence into parts, and joins results, with plain MPI.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <sluice/interop/mpi.hpp>
#include <string>
#include <vector>

namespace test {

using sluice::index_t;

inline int rank() {
  int value = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &value);
  return value;
}

inline int ranks() {
  int value = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &value);
  return value;
}

inline bool is_last_rank() { return rank() == ranks() - 1; }

/// Every rank's part, one after another.
template <class T>
std::vector<T> joined(const std::vector<T>& part) {
  const int own = static_cast<int>(part.size() * sizeof(T));
  std::vector<int> bytes(ranks());
  MPI_Allgather(&own, 1, MPI_INT, bytes.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::vector<int> starts(ranks());
  std::exclusive_scan(bytes.begin(), bytes.end(), starts.begin(), 0);
  std::vector<T> whole((starts.back() + bytes.back()) / sizeof(T));
  MPI_Allgatherv(part.data(), own, MPI_BYTE, whole.data(), bytes.data(), starts.data(), MPI_BYTE,
                 MPI_COMM_WORLD);
  return whole;
}

/// From -50 to 50, so with many ties.
inline std::vector<int> numbers(index_t n) {
  std::vector<int> values(n);
  std::uint32_t state = 7;
  for (int& value : values) {
    state = (state * 1664525U) + 1013904223U;
    value = static_cast<int>((state >> 8) % 101) - 50;
  }
  return values;
}

/// Calls `check(whole, part)` for even, uneven and empty parts.
template <class Check>
void for_each_layout(const Check& check) {
  const std::vector<std::vector<index_t>> layouts{{100, 100, 100, 100, 100},
                                                  {20'011, 3, 9'000, 257, 31},
                                                  {0, 40, 0, 17, 0},
                                                  {33, 0, 0, 5, 2},
                                                  {0, 0, 0, 1, 0},
                                                  {1, 1, 1, 1, 1},
                                                  {0, 0, 0, 0, 0}};
  for (const auto& sizes : layouts) {
    SCOPED_TRACE("rank " + std::to_string(rank()) + " of parts " + testing::PrintToString(sizes));
    const auto whole = numbers(std::reduce(sizes.begin(), sizes.begin() + ranks()));
    const auto first = whole.begin() + std::reduce(sizes.begin(), sizes.begin() + rank());
    check(whole, std::vector<int>(first, first + sizes[rank()]));
  }
}

/// Matches a callable that throws an `Error` which names `culprit` and contains `text`.
template <class Error>
auto fails_on(int culprit, const std::string& text) {
  return testing::ThrowsMessage<Error>(testing::AllOf(
      testing::StartsWith("rank " + std::to_string(culprit) + ": "), testing::HasSubstr(text)));
}

}  // namespace test
