// warning: a pipeline does nothing until a terminal runs it
#include <sluice/sluice.hpp>

using namespace sluice;

void halve(thrust::device_vector<float>& items) { items | transform(_1 / 2); }
