// error: this cannot be written to
#include <sluice/sluice.hpp>

using namespace sluice;

void halve(const thrust::device_vector<float>& items) { items | transform(_1 / 2) | into(items); }
