// What a shard costs over the same ranks running the pipeline on their own parts. Prints a row for
// each pipeline. Usage: mpi_bench [LOG2_ITEMS_A_RANK]
#include <mpi.h>

#include <charconv>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <sluice/interop/mpi.hpp>
#include <string_view>
#include <vector>

#include "timing.hpp"

using namespace sluice;
using namespace bench;

namespace {

constexpr double seconds_a_row = 0.6;
constexpr std::size_t fewest_samples = 5;
constexpr std::size_t most_samples = 2001;

/// `run(source)` gives a number. The two forms take turns, so that both see the same machine.
template <class Run>
void compare(const char* name, host_span<const float> part, const Run& run) {
  volatile index_t kept = 0;
  const auto local = [&] { kept = run(part); };
  const auto sharded = [&] { kept = run(shard(MPI_COMM_WORLD, part)); };
  seconds_of(sharded);

  std::vector<double> alone;
  std::vector<double> together;
  double spent = 0;
  while (alone.size() < fewest_samples || (spent < seconds_a_row && alone.size() < most_samples)) {
    spent += alone.emplace_back(seconds_of(local)) + together.emplace_back(seconds_of(sharded));
  }
  if (world(MPI_Comm_rank) != 0) return;
  const int ranks = world(MPI_Comm_size);
  const double cost = median(together);
  std::printf("| `%s` | %lld | %d | %.4f | %.4f | %+.1f%% | %.2f |\n", name,
              static_cast<long long>(part.size()), ranks, 1e3 * median(alone), 1e3 * cost,
              100 * ((cost / median(alone)) - 1),
              1e-9 * static_cast<double>(part.size() * ranks) / cost);
}

void measure(index_t n) {
  std::vector<float> samples(n);
  auto state = static_cast<std::uint32_t>(world(MPI_Comm_rank));
  for (float& sample : samples) {
    state = (state * 1664525U) + 1013904223U;
    sample = static_cast<float>(state >> 8) / (1 << 24);
  }
  const host_span<const float> part(samples.data(), n);
  const auto rare = where(_1 > 0.99F);
  std::vector<index_t> hits((n / 50) + 100);
  index_t length = 0;

  const auto count_rare = [&](const auto& items) { return items | rare | count(); };
  compare("where, count", part, count_rare);
  compare("where, count", {samples.data(), 1}, count_rare);
  compare("where, indices, into", part, [&](const auto& items) {
    items | rare | indices() | into(hits, &length);
    return length;
  });
  compare("top_k(5), indices, sum", {samples.data(), (n + 3) / 4},
          [](const auto& items) { return items | top_k(5) | indices() | sum(); });
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view given = argc > 1 ? argv[1] : "26";
  int power = -1;
  const char* end = std::from_chars(given.data(), given.data() + given.size(), power).ptr;
  if (argc > 2 || end != given.data() + given.size() || power < 0 || power > 31) {
    std::fputs("Usage: mpi_bench [LOG2_ITEMS_A_RANK], from 0 to 31\n", stderr);
    return 2;
  }
  MPI_Init(&argc, &argv);
  measure(index_t{1} << power);
  MPI_Finalize();
}
