#include "trace.hpp"

#if __has_include(<nvtx3/nvToolsExt.h>) && !defined(NVTX_DISABLE)

#include <nvtx3/nvToolsExt.h>

namespace sluice::detail::inline SLUICE_LIB::trace {
namespace {

nvtxDomainHandle_t domain() {
  // Never destroyed: a global's destructor may still run a pipeline.
  static auto* const handle = nvtxDomainCreateA("Sluice");
  return handle;
}

}  // namespace

void push(const char* name) noexcept {
  nvtxEventAttributes_t event{};
  event.version = NVTX_VERSION;
  event.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  event.messageType = NVTX_MESSAGE_TYPE_ASCII;
  event.message.ascii = name;
  nvtxDomainRangePushEx(domain(), &event);
}

void pop() noexcept { nvtxDomainRangePop(domain()); }

}  // namespace sluice::detail::inline SLUICE_LIB::trace

#else

namespace sluice::detail::inline SLUICE_LIB::trace {

void push(const char* /*name*/) noexcept {}
void pop() noexcept {}

}  // namespace sluice::detail::inline SLUICE_LIB::trace

#endif
