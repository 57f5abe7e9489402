#include "support/routes.hpp"

#include <gtest/gtest.h>

#include <string_view>
#include <vector>

#include "support/data.hpp"
#include "support/device.hpp"
#include "support/graph.hpp"

namespace test {
namespace {

constexpr const char* cub_route = "lowering::cub";

const std::vector<route>& routes() {
  static sluice::context automatic;
  static const std::vector<route> all = [] {
    std::vector<route> list{{"context", &automatic, automatic.stream(), false},
                            {"bare stream", nullptr, automatic.stream(), false}};
#if !defined(SLUICE_BACKEND_HOST)
    static sluice::context cub;
    cub.set_lowering(sluice::lowering::cub);
    static sluice::context as_long;
    sluice::detail::treat_inputs_as_long(*sluice::detail::access::state(as_long));
    list.push_back({"kernels for long inputs", &as_long, as_long.stream(), false});
    list.push_back({cub_route, &cub, cub.stream(), false});
    list.push_back({"graph", &automatic, automatic.stream(), true});
    list.push_back({"graph of kernels for long inputs", &as_long, as_long.stream(), true});
    list.push_back({"graph of lowering::cub", &cub, cub.stream(), true});
#endif
    return list;
  }();
  return all;
}

}  // namespace

bool has_device() {
#if defined(SLUICE_BACKEND_HOST)
  return true;
#else
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
#endif
}

void route::submit(const std::function<void()>& work) const {
  if (replays_graph) {
    const graph captured(stream, work);
    EXPECT_FALSE(captured.allocates()) << "the pipeline allocates on a warm context";
    captured.replay();
  } else {
    work();
  }
  if (ctx != nullptr) {
    ctx->sync();
  } else {
    sluice::sync(stream);
  }
}

void for_each_route(const std::function<void(const route&)>& body) {
  for (const route& each : routes()) {
    // Those that are left out launch the same kernels as another.
    if (light() && (each.replays_graph || each.ctx == routes().front().ctx)) continue;
    SCOPED_TRACE(testing::Message() << "route: " << each.name);
    if (light() && std::string_view(each.name) == cub_route) {
      // initcheck sees nothing in scratch that earlier tests have written. A bare stream gets fresh
      // scratch anyway, but cannot take this lowering.
      sluice::context fresh;
      fresh.set_lowering(sluice::lowering::cub);
      body({each.name, &fresh, fresh.stream(), false});
    } else {
      body(each);
    }
  }
}

void for_each_waiting_route(const std::function<void(const route&)>& body) {
  for_each_route([&](const route& each) {
    if (!each.replays_graph) body(each);
  });
}

}  // namespace test
