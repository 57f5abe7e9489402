// error: a bare span or pointer does not say where its memory lives
#include <sluice/interop/range_v3.hpp>

using namespace sluice;

float total(ranges::span<const float> items) { return items | sum(); }
