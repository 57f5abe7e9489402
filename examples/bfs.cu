// Find every vertex's distance from vertex 0 by breadth-first search. Each level is one pipeline
// from a frontier to the next, whose length the host never needs, so it replays as a CUDA graph.
//
// Usage: bfs
#include <thrust/device_vector.h>

#include <algorithm>
#include <array>
#include <cuda/std/atomic>
#include <iostream>
#include <random>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <vector>

#include "support/recipe.hpp"
#include "support/replay.hpp"

using namespace sluice;

constexpr int unreached = -1;

// The edges of vertex v lead to targets[starts[v]] up to targets[starts[v + 1]].
struct csr_graph {
  std::vector<int> starts{0};
  std::vector<int> targets;

  [[nodiscard]] int vertices() const { return static_cast<int>(starts.size()) - 1; }
  void end_vertex() { starts.push_back(static_cast<int>(targets.size())); }
};

// The loop that the pipeline replaces.
std::vector<int> loop_distances(const csr_graph& graph) {
  std::vector<int> distances(graph.vertices(), unreached);
  std::vector<int> queue{0};
  distances[0] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int from = queue[next];
    for (int edge = graph.starts[from]; edge < graph.starts[from + 1]; ++edge) {
      const int target = graph.targets[edge];
      if (distances[target] != unreached) continue;
      distances[target] = distances[from] + 1;
      queue.push_back(target);
    }
  }
  return distances;
}

// The distance travels with the vertex, because a graph would freeze a level from the host.
struct arrival {
  int vertex;
  int distance;
};

std::vector<int> search(context& ctx, const csr_graph& graph) {
  const thrust::device_vector<int> all_starts(graph.starts);
  const thrust::device_vector<int> all_targets(graph.targets);
  thrust::device_vector<int> distances(graph.vertices(), unreached);
  const auto starts = view(all_starts);
  const auto targets = view(all_targets);
  const auto distance_of = view(distances);

  const auto degree = [=]
      SLUICE_FN(arrival at) { return starts[at.vertex + 1] - starts[at.vertex]; };
  const auto follow_edge = [=] SLUICE_FN(arrival at, index_t edge) {
    return arrival{targets[starts[at.vertex] + edge], at.distance + 1};
  };
  // A predicate runs exactly once for each item, so it may claim the vertex.
  const auto is_first = [=] SLUICE_FN(arrival at) {
    int expected = unreached;
    return cuda::std::atomic_ref<int>(distance_of[at.vertex])
        .compare_exchange_strong(expected, at.distance, cuda::std::memory_order_relaxed);
  };
  const auto level = on(ctx) | expand(degree, follow_edge) | where(is_first);

  buffer<arrival> even(graph.vertices());
  buffer<arrival> odd(graph.vertices());
  ctx.reserve(even | level, into(odd));
  const std::array replay_level{recipe::capture(ctx.stream(), [&] { even | level | into(odd); }),
                                recipe::capture(ctx.stream(), [&] { odd | level | into(even); })};

  distances[0] = 0;
  repeat(arrival{0, 0}, 1) | on(ctx) | into(even);
  // A level with an empty frontier does nothing, so the host need look only now and then.
  constexpr int levels_a_look = 16;
  while (even.size(ctx) != 0) {
    for (int i = 0; i < levels_a_look; ++i) replay_level[i % 2]();
  }
  return distances | on(ctx) | to<std::vector>();
}

// A few vertices have tens of thousands of edges, and most have two.
csr_graph skewed_graph(int vertices) {
  std::minstd_rand generator(1);
  std::uniform_int_distribution<int> any_vertex(0, vertices - 1);
  csr_graph graph;
  for (int vertex = 0; vertex < vertices; ++vertex) {
    const int degree = 2 + (vertices / 4 / (vertex + 1));
    for (int i = 0; i < degree; ++i) graph.targets.push_back(any_vertex(generator));
    graph.end_vertex();
  }
  return graph;
}

// A strip of a grid: thousands of levels, each of a few vertices.
csr_graph thin_graph(int length, int width) {
  csr_graph graph;
  for (int vertex = 0; vertex < length * width; ++vertex) {
    if (vertex % width != 0) graph.targets.push_back(vertex - 1);
    if (vertex % width != width - 1) graph.targets.push_back(vertex + 1);
    if (vertex >= width) graph.targets.push_back(vertex - width);
    if (vertex < (length - 1) * width) graph.targets.push_back(vertex + width);
    graph.end_vertex();
  }
  return graph;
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
