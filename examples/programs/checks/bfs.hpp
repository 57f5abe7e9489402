// For bfs.cu: its data, and the serial loops that its results are checked against.
#pragma once

#include <algorithm>
#include <cstddef>
#include <random>
#include <sluice/sluice.hpp>
#include <vector>

namespace bfs_checks {

constexpr int unreached = -1;

// The edges of vertex v lead to targets[starts[v]] up to targets[starts[v + 1]].
struct csr_graph {
  std::vector<int> starts{0};
  std::vector<int> targets;

  [[nodiscard]] int vertices() const { return static_cast<int>(starts.size()) - 1; }
  void end_vertex() { starts.push_back(static_cast<int>(targets.size())); }
};

inline std::vector<int> loop_distances(const csr_graph& graph) {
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

// A few vertices have tens of thousands of edges, and most have two.
inline csr_graph skewed_graph(int vertices) {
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
inline csr_graph thin_graph(int length, int width) {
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

}  // namespace bfs_checks
