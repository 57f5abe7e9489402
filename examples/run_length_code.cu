// Run-length encode, and decode again. Replaces:
//   for (i...) if (i > 0 && v[i] == v[i - 1]) ++runs.back().n; else runs.push_back({v[i], 1});
//   for (run : runs) for (k < run.n) out.push_back(run.letter);
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<char> text{'a', 'a', 'a', 'b', 'c', 'c'};

  const auto runs = text | run_lengths() | to<buffer>();

  std::cout << runs << '\n' << (runs | expand(_2, _1)) << '\n';
  // [(a, 3), (b, 1), (c, 2)]
  // [a, a, a, b, c, c]
}
