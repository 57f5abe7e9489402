// Particles, kept as a struct of arrays, move along a ring and die. In each step drop the dead in
// place, spawn new ones, and bin them all into cells, with no wait for their number.
#include <thrust/device_vector.h>

#include <iostream>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <vector>

#include "checks/particles.hpp"
#include "support/recipe.hpp"

using namespace sluice;
using namespace particles_checks;

constexpr int capacity = births_a_step * longest_life;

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
