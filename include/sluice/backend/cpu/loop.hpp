#pragma once

#include <sluice/runtime/recording.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <std::invocable Condition>
void repeat_while(const replay& rounds, const Condition& holds, index_t most) {
  rounds.run_once();
  while (--most > 0 && *rounds.fault_flag() == 0 && holds()) rounds.run_once();
}

}  // namespace sluice::detail::inline SLUICE_ABI
