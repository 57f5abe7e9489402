// For particles.cu: its data, and the serial loops that its results are checked against.
#pragma once

#include <cuda/std/tuple>
#include <sluice/sluice.hpp>
#include <vector>

namespace particles_checks {

constexpr int cells = 8;
constexpr int cell_width = 1000;
constexpr int steps = 40;
constexpr int births_a_step = 2000;
constexpr int longest_life = 30;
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

inline outcome by_loop() {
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

}  // namespace particles_checks
