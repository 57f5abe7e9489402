// Find every vertex's distance from vertex 0 by breadth-first search. Each level is one pipeline
// from a frontier to the next, and the device repeats that until the frontier is empty.
//
// Usage: bfs
#include <thrust/device_vector.h>

#include <algorithm>
#include <cuda/std/atomic>
#include <iostream>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <vector>

#include "checks/bfs.hpp"
#include "support/recipe.hpp"

using namespace sluice;
using namespace bfs_checks;

std::vector<int> search(context& ctx, const csr_graph& graph) {
  const thrust::device_vector<int> all_starts(graph.starts);
  const thrust::device_vector<int> all_targets(graph.targets);
  thrust::device_vector<int> distances(graph.vertices(), unreached);
  const auto starts = view(all_starts);
  const auto targets = view(all_targets);
  const auto distance_of = view(distances);

  scalar<int> level(0);
  const auto next_level = view(std::as_const(level));

  const auto degree = [=] SLUICE_FN(int from) { return starts[from + 1] - starts[from]; };
  const auto neighbour = [=]
      SLUICE_FN(int from, index_t edge) { return targets[starts[from] + edge]; };
  // A predicate runs exactly once for each item, so it may claim the vertex.
  const auto is_first = [=] SLUICE_FN(int vertex) {
    int expected = unreached;
    return cuda::std::atomic_ref<int>(distance_of[vertex])
        .compare_exchange_strong(expected, *next_level, cuda::std::memory_order_relaxed);
  };

  buffer<int> frontier(graph.vertices());
  distances[0] = 0;
  repeat(0, 1) | on(ctx) | into(frontier);

  auto step = ctx.record([&] {
    level | on(ctx) | transform(_1 + 1) | into(level);
    frontier | on(ctx) | expand(degree, neighbour) | where(is_first) | into(frontier);
  });
  step.run_while(frontier);  // the whole search, with no wait
  return distances | on(ctx) | to<std::vector>();
}

void report_search(context& ctx, const char* name, const csr_graph& graph) {
  const std::vector<int> distances = search(ctx, graph);
  recipe::require_agreement(distances == loop_distances(graph), name);
  std::cout << name << ": " << graph.vertices() << " vertices and " << graph.targets.size()
            << " edges; " << graph.vertices() - std::ranges::count(distances, unreached)
            << " reached, the furthest at distance " << std::ranges::max(distances) << '\n';
}

void bfs(recipe::arguments args) {
  if (!args.empty()) throw std::runtime_error("bfs takes no arguments");
  context ctx;
  report_search(ctx, "skewed graph", skewed_graph(300'000));
  report_search(ctx, "long thin graph", thin_graph(5000, 8));
}

int main(int argc, char** argv) { return recipe::run(argc, argv, bfs); }
