// error: Sluice needs C++20
// standard: 17
#include <sluice/sluice.hpp>
