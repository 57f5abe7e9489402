// nvcc misspells a conversion operator of range-v3 0.12 with this name. The build puts this header
// first in every CUDA test.
#pragma once

namespace ranges {
struct _Tp;  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)
}  // namespace ranges
