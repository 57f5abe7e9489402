// Loops that the device controls. "Other" is the same pipelines in a host loop, which reads the
// length or the error after each round. Times are for the whole loop, by the host's clock.
#include <string>

#include "bench/harness.cuh"

namespace bench {
namespace {

using namespace sluice;

constexpr int timed_loops = 11;

// The graph is a strip of a grid, searched from its first row. Each vertex leads to three of the
// next.

struct strip_degree {
  int last_row_start;

  __device__ int operator()(int vertex) const { return vertex < last_row_start ? 3 : 0; }
};

struct strip_neighbour {
  int width;

  __device__ int operator()(int vertex, index_t edge) const {
    return (((vertex / width) + 1) * width) + ((vertex + static_cast<int>(edge)) % width);
  }
};

struct claim_vertex {
  int* is_reached;

  __device__ bool operator()(int vertex) const { return atomicExch(is_reached + vertex, 1) == 0; }
};

void search_row(row& bench, int width, int levels) {
  context& ctx = bench.ctx;
  const int vertices = width * levels;
  thrust::device_vector<int> is_reached(vertices);
  buffer<int> frontier(width);
  buffer<int> next(width);
  const auto step = on(ctx) | expand(strip_degree{vertices - width}, strip_neighbour{width}) |
                    where(claim_vertex{raw(is_reached)});
  // Two levels a round, so that no frontier is copied, just as the host's loop copies none.
  auto two_levels = ctx.record([&] {
    frontier | step | into(next);
    next | step | into(frontier);
  });
  const auto start = [&] {
    repeat(0, vertices) | on(ctx) | into(is_reached);
    iota(width) | on(ctx) | into(frontier);
  };
  const work on_device = [&] {
    start();
    two_levels.run_while(frontier);
    ctx.sync();
  };
  const work on_host = [&] {
    start();
    for (index_t found = width; found != 0;) {
      frontier | step | into(next);
      found = next.size();
      swap(frontier, next);
    }
    if (levels % 2 == 1) swap(frontier, next);  // as they were recorded
  };
  for (const work& search : {on_device, on_host}) {
    search();
    row::require((is_reached | on(ctx) | sum()) == vertices - width, "vertices were missed");
  }
  bench.time_wall("sluice", on_device, timed_loops);
  bench.time_wall("other", on_host, timed_loops);
}

/// Every item shrinks by 1% a round, until their mean is a thousandth of what it was.
void iteration_row(row& bench, int n) {
  context& ctx = bench.ctx;
  thrust::device_vector<float> ours(n);
  thrust::device_vector<float> theirs(n);
  scalar<float> error;
  const float tolerance = 1e-3F * static_cast<float>(n);
  const auto shrink = on(ctx) | transform(_1 * 0.99F);
  auto round = ctx.record([&] {
    ours | shrink | into(ours);
    ours | on(ctx) | sum().into(error);
  });
  const work on_device = [&] {
    repeat(1.0F, n) | on(ctx) | into(ours);
    round.run_while(error > tolerance);
    ctx.sync();
  };
  const work on_host = [&] {
    repeat(1.0F, n) | on(ctx) | into(theirs);
    for (bool goes_on = true; goes_on;) {
      theirs | shrink | into(theirs);
      goes_on = (theirs | on(ctx) | sum()) > tolerance;
    }
  };
  on_device();
  on_host();
  bench.require_same(raw(ours), n, raw(theirs), n);
  bench.time_wall("sluice", on_device, timed_loops);
  bench.time_wall("other", on_host, timed_loops);
}

const bool loop_rows = [] {
  add("loops: wall: search, 5000 levels of 8", search_row, 8, 5000);
  add("loops: wall: search, 16 levels of 2^22", search_row, 1 << 22, 16);
  for (const int bits : {14, 24}) {
    add("loops: wall: 688 rounds over 2^" + std::to_string(bits), iteration_row, 1 << bits);
  }
  return true;
}();

}  // namespace
}  // namespace bench
