// Fill n slots from k cuRAND Sobol generators, whatever n and k are: slot i takes the next number
// of generator i % k. Then estimate pi from two of them.
//
// Usage: random_fill [N K]
#include <thrust/device_vector.h>

#include <iostream>
#include <limits>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <vector>

#include "support/recipe.hpp"

#if defined(SLUICE_HAVE_CURAND)

// Makes cuRAND's device functions callable on both processors.
#define QUALIFIERS static inline SLUICE_FN
#include <curand_kernel.h>

#include "checks/random_fill.hpp"

using namespace sluice;
using namespace random_fill_checks;

constexpr index_t most_generators = 20000;  // the Sobol dimensions that cuRAND has
constexpr index_t direction_bits = 32;

using generators = thrust::device_vector<curandStateSobol32_t>;

// Generator d is Sobol dimension d.
generators make_generators(context& ctx, index_t k) {
  curandDirectionVectors32_t* all = nullptr;
  check(curandGetDirectionVectors32(&all, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
  const auto* first = reinterpret_cast<const unsigned*>(all);
  thrust::device_vector<unsigned> words(first, first + (k * direction_bits));

  const auto directions = matrix(words, k, direction_bits);
  return iota(k) | on(ctx) | transform([=] SLUICE_FN(index_t d) {
           curandStateSobol32_t state;
           curand_init(&directions(d, 0), 0, &state);
           return state;
         });
}

// Drawing changes a generator, so it belongs in for_each, which runs exactly once for each.
void fill_slots(context& ctx, generators& states, thrust::device_vector<float>& slots) {
  const index_t k = std::ssize(states);
  const index_t n = std::ssize(slots);
  const auto state = view(states);
  const auto slot = view(slots);
  iota(k) | on(ctx) | for_each([=] SLUICE_FN(index_t d) {
    for (index_t i = d; i < n; i += k) slot[i] = curand_uniform(&state[d]);
  });
}

void fill_twice(context& ctx, index_t n, index_t k) {
  generators states = make_generators(ctx, k);
  thrust::device_vector<float> slots(n);
  for (const std::vector<float>& expected : fills_by_loop(n, k, 2)) {
    fill_slots(ctx, states, slots);
    recipe::require_agreement((slots | on(ctx) | to<std::vector>()) == expected, "fill");
  }
  std::cout << "two fills of " << n << " slots from " << k << " generators match cuRAND's own\n";
}

struct in_circle {
  SLUICE_FN bool operator()(double x, double y) const { return (x * x) + (y * y) < 1; }
};

void estimate_pi(context& ctx) {
  constexpr index_t points = 1 << 18;
  generators states = make_generators(ctx, 2);
  thrust::device_vector<float> slots(2 * points);
  fill_slots(ctx, states, slots);

  const auto xs = slots | stride(2);
  const auto ys = slots | drop(1) | stride(2);
  const index_t inside = zip(xs, ys) | on(ctx) | where(in_circle{}) | count();

  recipe::require_agreement(inside == count_by_loop(points, in_circle{}), "pi");
  std::cout << inside << " of " << points << " points are in the circle, so pi is about "
            << 4.0 * static_cast<double>(inside) / points << '\n';
}

void random_fill(recipe::arguments args) {
  if (!args.empty() && args.size() != 2) {
    throw std::runtime_error("give both sizes, or neither: random_fill [N K]");
  }
  constexpr index_t most_slots = std::numeric_limits<int>::max();  // two fills are one Sobol period
  const index_t n = args.empty() ? 1'000'003 : recipe::parse_size(args[0], "N", 0, most_slots);
  const index_t k = args.empty() ? 4099 : recipe::parse_size(args[1], "K", 1, most_generators);
  context ctx;
  fill_twice(ctx, n, k);
  estimate_pi(ctx);
}

int main(int argc, char** argv) { return recipe::run(argc, argv, random_fill); }

#else

int main() {
  std::cout << "random_fill was skipped: this build has no cuRAND\n";
  return 77;
}

#endif
