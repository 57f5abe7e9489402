// In the GNU dialect, which the other tests do not use, __int128 is an integer.
#include <sluice/sluice.hpp>
#include <vector>

#include "programs/cases.hpp"

namespace {

using namespace sluice;

__extension__ using wide_index = __int128;

void gather_sees_every_bit() {
  const std::vector table{7};
  const std::vector<wide_index> past{wide_index{1} << 64};
  test::require_error<index_error>([&] { (void)(past | gather(table) | sum()); },
                                   "outside a table");
}

}  // namespace

int main(int /*argc*/, char** argv) {
  return test::run_cases(argv[1], {{"gather_sees_every_bit", gather_sees_every_bit}});
}
