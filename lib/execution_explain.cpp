// An execution's account of its plan, for explain().
#include <sluice/runtime/execution.hpp>
#include <string>

namespace sluice::detail::inline SLUICE_LIB {

void execution::add_part(const char* name) {
  fused_parts_ += fused_parts_.empty() ? name : std::string(" | ") + name;
}

void execution::add_call(const char* name) {
  if (!fused_parts_.empty()) calls_ += "fused: " + std::exchange(fused_parts_, {}) + "\n";
  calls_ += std::string("  call: ") + name + "\n";
}

std::string execution::notes() const {
  std::string text = on_host_ ? "side: host\n" : "side: device\n";
  text += calls_;
  if (!fused_parts_.empty()) text += "fused: " + fused_parts_ + "\n";
  return text + "scratch: " + std::to_string(peak_demand_) + " bytes\n";
}

}  // namespace sluice::detail::inline SLUICE_LIB
