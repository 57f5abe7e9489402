// Send each token to its two best experts, and list each expert's tokens. Replaces:
//   for (t...) for (e : top_two(score[t])) tokens_of[e].push_back(t);
#include <cuda/std/tuple>
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  constexpr int tokens = 3;
  constexpr int experts = 4;
  const thrust::device_vector<float> score{9, 1, 5, 0, 2, 8, 7, 1, 6, 0, 7, 3};
  buffer<int> token(2 * tokens);
  buffer<int> starts(experts + 1);

  const auto best = rows(matrix(score, tokens, experts)) | each(top_k(2)) | coordinates();
  const auto by_expert = [] SLUICE_FN(index_t t, index_t e) { return cuda::std::tuple(e, t); };
  best | transform(by_expert) | into_segments(token, starts);

  // Expert e has token[starts[e]] up to token[starts[e + 1]].
  std::cout << token << ' ' << starts << '\n';
  // [0, 2, 1, 0, 1, 2] [0, 2, 3, 6, 6]
}
