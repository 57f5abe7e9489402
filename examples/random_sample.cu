// Five of a billion row numbers, with no repeats, at the cost of five. Replaces:
//   while (picked.size() < 5) picked.insert(random() % n);
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const auto sample = iota(1'000'000'000) | shuffle(42) | take(5);  // the seed fixes the sample

  std::cout << (sample | distinct() | count()) << " different rows\n";
  // 5 different rows
}
