// A CSR matrix from unsorted (row, column, value) triples, times a vector. Replaces:
//   for (t : triples) lists[t.row].push_back({t.column, t.value});
//   for (r...) for (e : lists[r]) y[r] += e.value * x[e.column];
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<int> row{2, 0, 2, 0};
  const thrust::device_vector<int> column{1, 2, 0, 0};
  const thrust::device_vector<float> value{4, 3, 5, 1};
  const thrust::device_vector<float> x{1, 10, 100};
  buffer<int> columns(4);
  buffer<float> values(4);
  buffer<int> starts(3 + 1);  // one more than the rows

  zip(row, zip(column, value)) | into_segments(zip(columns, values), starts);
  const auto products = zip(values, columns | gather(x)) | transform(_1 * _2);

  std::cout << starts << ' ' << (segments(products, starts) | each(sum())) << '\n';
  // [0, 2, 2, 4] [301, 0, 45]
}
