// Fills scratch whose length may be on the device.
#pragma once

#include <sluice/backend/for_each.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class T>
struct put_value {
  T* data;
  T value;

  SLUICE_FN void operator()(const item<index_t>& in) const {
    temporary_writer<T>{data}.put(in.position, value);
  }
};

template <any_execution Exec, class T>
void fill_array(Exec& exec, T* data, const extent& length, const T& value) {
  for_each_item(exec, detail::source_flow<false>(position_reader{}, length),
                put_value<T>{data, value});
}

}  // namespace sluice::detail::inline SLUICE_ABI
