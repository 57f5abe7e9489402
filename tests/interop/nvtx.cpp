// Plays the profiler, through NVTX's hook for tools that are linked in.
#define NVTX_STATIC_INJECTION_IMPL
#define NVTX_NO_IMPL
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nvtx3/nvToolsExt.h>

#include <sluice/sluice.hpp>
#include <string>
#include <vector>

namespace {

using namespace sluice;
using testing::ElementsAre;

std::vector<std::string> events;
std::string domain_name;

nvtxDomainHandle_t create_domain(const char* name) {
  domain_name = name;
  return reinterpret_cast<nvtxDomainHandle_t>(&domain_name);
}

int push_range(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event) {
  events.push_back(*reinterpret_cast<std::string*>(domain) + ": " + event->message.ascii);
  return 0;
}

int pop_range(nvtxDomainHandle_t /*domain*/) {
  events.emplace_back("end");
  return 0;
}

int attach(NvtxGetExportTableFunc_t get_table) {
  const auto* callbacks =
      static_cast<const NvtxExportTableCallbacks*>(get_table(NVTX_ETID_CALLBACKS));
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size);
  *table[NVTX_CBID_CORE2_DomainCreateA] = reinterpret_cast<NvtxFunctionPointer>(create_domain);
  *table[NVTX_CBID_CORE2_DomainRangePushEx] = reinterpret_cast<NvtxFunctionPointer>(push_range);
  *table[NVTX_CBID_CORE2_DomainRangePop] = reinterpret_cast<NvtxFunctionPointer>(pop_range);
  return 1;
}

TEST(Nvtx, EachTerminalHasARangeAroundItsWork) {
  events.clear();
  const std::vector<int> one{7};
  one | for_each([](int /*item*/) { events.emplace_back("work"); });
  EXPECT_EQ(one | sum(), 7);
  EXPECT_THAT(events, ElementsAre("Sluice: for_each", "work", "end", "Sluice: sum", "end"));
}

TEST(Nvtx, RangesStayBalancedWhenAPipelineThrows) {
  events.clear();
  const std::vector<int> one{7};
  std::vector<int> no_room;
  EXPECT_THROW(one | into(no_room), size_error);                 // in the plan
  EXPECT_THROW((void)(one | gather(one) | sum()), index_error);  // while it runs
  EXPECT_THAT(events, ElementsAre("Sluice: sum", "end"));
}

}  // namespace

extern "C" {
// NOLINTNEXTLINE(readability-identifier-naming): NVTX's name
NvtxInitializeInjectionNvtxFunc_t InitializeInjectionNvtx2_fnptr = attach;
}
