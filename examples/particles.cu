// Particles, kept as a struct of arrays, move along a ring and die. In each step drop the dead in
// place, spawn new ones, and bin them all into cells, with no wait for their number.
#include <thrust/device_vector.h>

#include <cuda/std/tuple>
#include <iostream>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <vector>

#include "support/recipe.hpp"

using namespace sluice;

constexpr int cells = 8;
constexpr int cell_width = 1000;
constexpr int steps = 40;
constexpr int births_a_step = 2000;
constexpr int longest_life = 30;
constexpr int capacity = births_a_step * longest_life;

using particle = cuda::std::tuple<int, int, int>;  // position, speed, steps left to live

struct move_on {
  SLUICE_FN particle operator()(int position, int speed, int life) const {
    return {(position + speed) % (cells * cell_width), speed, life - 1};
  }
};

struct spawn {
  SLUICE_FN particle operator()(int serial) const {
    return {0, 1 + (serial * 37 % 401), 1 + (serial % longest_life)};
  }
};

// Cell c has the particles `members[cell_start[c]]` up to `members[cell_start[c + 1]]`.
struct outcome {
  std::vector<particle> particles;
  std::vector<int> members;
  std::vector<int> cell_start;

  bool operator==(const outcome&) const = default;
};

// The loop that the pipelines replace.
outcome by_loop() {
  outcome now;
  for (int step = 0; step < steps; ++step) {
    outcome next;
    for (const auto& [position, speed, life] : now.particles) {
      if (life > 1) next.particles.push_back(move_on{}(position, speed, life));
    }
    for (int i = 0; i < births_a_step; ++i) {
      next.particles.push_back(spawn{}((step * births_a_step) + i));
    }
    next.cell_start.push_back(0);
    for (int cell = 0; cell < cells; ++cell) {
      for (int i = 0; i < std::ssize(next.particles); ++i) {
        if (cuda::std::get<0>(next.particles[i]) / cell_width == cell) next.members.push_back(i);
      }
      next.cell_start.push_back(static_cast<int>(next.members.size()));
    }
    now = next;
  }
  return now;
}

// The number of particles stays on the device, in the buffers. Nothing waits until the end, where
// too many particles would be a capacity_error.
outcome by_pipeline(context& ctx) {
  buffer<int> position(capacity);
  buffer<int> speed(capacity);
  buffer<int> life(capacity);
  buffer<int> members(capacity);
  buffer<int> cell_of_member(capacity);
  thrust::device_vector<int> cell_start(cells + 1);
  const auto particles = zip(position, speed, life);

  for (int step = 0; step < steps; ++step) {
    particles | on(ctx) | where(_3 > 1) | transform(move_on{}) | into(particles);

    const int born = step * births_a_step;
    iota(born, born + births_a_step) | on(ctx) | transform(spawn{}) | append_to(particles);

    position | on(ctx) | transform(_1 / cell_width) | sort() | with_indices() |
        into(zip(members, cell_of_member));
    iota(cells + 1) | on(ctx) | lower_bound(cell_of_member) | into(cell_start);
  }

  const auto fetch = on(ctx) | to<std::vector>();
  return {particles | fetch, members | fetch, cell_start | fetch};
}

void simulate(recipe::arguments args) {
  if (!args.empty()) throw std::runtime_error("particles takes no arguments");
  context ctx;
  const outcome last = by_pipeline(ctx);
  recipe::require_agreement(last == by_loop(), "the particles and their cells");

  std::cout << last.particles.size() << " particles are alive after " << steps << " steps\n";
  for (int cell = 0; cell < cells; ++cell) {
    std::cout << "cell " << cell << ": " << last.cell_start[cell + 1] - last.cell_start[cell]
              << '\n';
  }
}

int main(int argc, char** argv) { return recipe::run(argc, argv, simulate); }
