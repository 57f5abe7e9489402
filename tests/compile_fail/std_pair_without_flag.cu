// error: --expt-relaxed-constexpr
// cuda only
#include <sluice/sluice.hpp>
#include <utility>

using namespace sluice;

void store(buffer<std::pair<int, int>>& out) { zip(iota(3), iota(3)) | into(out); }
