// Draw a token for each row of logits, from its top k, cut to a nucleus of mass p. Replaces:
//   for (row...) { partial_sort; softmax; running sum; cut at p; first sum over u * the cut; }
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  constexpr int batch = 2;
  constexpr int vocabulary = 5;
  constexpr int k = 3;
  constexpr float p = 0.8F;
  const thrust::device_vector<float> logits{1, 3, 0, 2, -1, 0, 0, 5, 1, 2};
  const thrust::device_vector<float> uniform{0.9F, 0.9F};  // a draw in [0, 1) for each row
  thrust::device_vector<int> token(batch * k);
  thrust::device_vector<float> mass(batch * k);
  buffer<float> top(batch);
  buffer<float> cut(batch);
  const auto weight = [] SLUICE_FN(float highest, float logit) { return expf(logit - highest); };
  const auto kept = rows(matrix(mass, batch, k));

  // The k best of each row, and the running sums of their weights.
  rows(matrix(logits, batch, vocabulary)) | each(top_k(k)) | with_indices() |
      into(zip(token, mass));
  kept | each(first(0.F)) | into(top);
  kept | each(with_group(top) | transform(weight) | inclusive_scan()) | into(mass);
  // The nucleus ends at the first sum that reaches p of the total. Draw within it.
  kept | each(max(0.F)) | transform(_1 * p) | into(top);
  kept | each(with_group(top) | where(_2 >= _1) | transform(_2) | first(0.F)) | into(cut);
  const auto draw = zip(cut, uniform) | transform(_1 * _2);
  const auto chosen = kept | each(with_group(draw) | where(_2 > _1) | indices() | first(0));

  std::cout << (chosen | gather(token) | transform(_1 % vocabulary)) << '\n';
  // [3, 2]
}
