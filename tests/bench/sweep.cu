// Looks for cliffs in the stored filter: by length, share kept, pattern, item size and alignment.
#include <cstdint>
#include <string>

#include "bench/select.cuh"

namespace bench {
namespace {

template <int Bytes>
struct alignas(16) record {
  float key;
  float rest[(Bytes / sizeof(float)) - 1];

  record() = default;
  __host__ __device__ explicit record(double value) : key(static_cast<float>(value)), rest{} {}

  __host__ __device__ bool operator<(const record& other) const { return key < other.key; }
};

struct sweep_point {
  index_t n = full_size;
  int percent = 10;
  index_t run = 1;  // of neighbours that match together
  int shift = 0;
};

template <class T>
void add_point(const std::string& name, const sweep_point& at) {
  const auto input = [at] { return random_items<T>(at.n + at.shift, 100, {.run = at.run}); };
  const auto limit = static_cast<T>(at.percent);
  add("sweep indices: " + name, [=](row& bench) {
    const auto items = input();
    indices_row(bench, raw(items) + at.shift, at.n, limit);
  });
  add("sweep values: " + name, [=](row& bench) {
    const auto items = input();
    values_row(bench, raw(items) + at.shift, at.n, below<T>{limit});
  });
}

/// 1 GiB of them.
template <class T>
void add_item_size() {
  for (const int percent : {1, 10, 25, 50, 99}) {
    add_point<T>(std::to_string(sizeof(T)) + "-byte items, " + std::to_string(percent) + "% kept",
                 {.n = 4 * full_size / index_t{sizeof(T)}, .percent = percent});
  }
}

const bool sweep_rows = [] {
  for (int power = 10; power <= 30; power += 2) {
    add_point<float>("length 2^" + std::to_string(power), {.n = index_t{1} << power});
  }
  add_point<float>("just past the short kernel", {.n = (index_t{1} << 18) + 1});
  add_point<std::uint8_t>("2^18 bytes", {.n = index_t{1} << 18});
  // Just short of it, where CUB's select is still right.
  add_point<float>("length 2^31", {.n = (index_t{1} << 31) - 100001});
  for (const int percent : {0, 1, 5, 10, 15, 25, 50, 75, 90, 100}) {
    add_point<float>("share " + std::to_string(percent) + "%", {.percent = percent});
  }
  for (const index_t run : {100, 10000, 1000000}) {
    add_point<float>("clusters of " + std::to_string(run), {.run = run});
  }
  add_point<float>("odd length, misaligned floats", {.n = full_size - 1001, .shift = 1});
  add_point<std::uint8_t>("odd length, misaligned bytes", {.n = full_size - 1001, .shift = 3});
  add_item_size<std::uint8_t>();
  add_item_size<std::int16_t>();
  add_item_size<double>();
  add_item_size<record<16>>();
  add_item_size<record<32>>();
  add_item_size<record<64>>();
  return true;
}();

}  // namespace
}  // namespace bench
