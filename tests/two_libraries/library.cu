#include <cstdio>
#include <sluice/sluice.hpp>
#include <string_view>

/// Gives an exit status.
extern "C" int LIBRARY_ENTRY() {
  using namespace sluice;
  try {
    context ctx;
    buffer<int> out(100'000);
    for (const lowering route : {lowering::automatic, lowering::cub}) {
      ctx.set_lowering(route);
      out.clear();
      iota(100'000) | on(ctx) | where(_1 % 3 == 0) | into(out);
      if (out.size() != 33'334) return 1;
    }
    return 0;
  } catch (const sluice_error& error) {
    std::puts(error.what());
    return std::string_view(error.what()).starts_with("there is no usable device") ? 77 : 1;
  }
}
