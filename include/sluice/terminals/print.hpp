// `stream << items`, for a look at a pipeline, a buffer or a scalar.
#pragma once

#include <iosfwd>
#include <sluice/algorithms/compact.hpp>
#include <sluice/sources/scalar.hpp>
#include <sluice/terminals/to.hpp>
#include <vector>

namespace sluice::detail::inline SLUICE_ABI {

/// How many items are shown from each end of a long sequence.
inline constexpr index_t excerpt_end = 10;

template <class T>
struct excerpt {
  std::vector<T> shown;
  index_t total;
};

struct excerpt_position {
  index_t skipped;

  SLUICE_FN index_t operator()(index_t i) const { return i < excerpt_end ? i : i + skipped; }
};

struct excerpt_terminal : terminal_tag {
  static constexpr const char* name = "print";
  static constexpr part_traits traits{};
  static constexpr bool synchronizes = true;

  template <any_execution Exec, any_pipeline Pipeline>
  auto launch(Exec& exec, const Pipeline& items) const {
    const auto all = detail::compact(exec, items.template open_for<excerpt_terminal>(exec), name);
    using value = typename decltype(all)::value_type;
    const index_t total = exec.read_length(all.length);
    const index_t shown = min_index(total, 2 * excerpt_end);
    const auto ends = detail::pick_items<true>(all, excerpt_position{total - shown}, {shown});
    excerpt<value> result{detail::fill(std::type_identity<std::vector<value>>{}, exec, ends),
                          total};
    return [result = std::move(result)]() mutable { return std::move(result); };
  }
};

/// It launches nothing, so that a file with no kernels can print a buffer.
template <class T>
excerpt<T> excerpt_of(const buffer<T>& items) {
  excerpt<T> result{{}, items.size()};
  const index_t shown = min_index(result.total, 2 * excerpt_end);
  const excerpt_position position{result.total - shown};
  for (index_t i = 0; i < shown; ++i) {
    slot<T> copy;
    access::state(items)->download(&copy.value, position(i), sizeof(T));
    result.shown.push_back(copy.value);
  }
  return result;
}

template <class Out, class T>
void print_item(Out& out, const T& value) {
  if constexpr (is_tuple<as_tuple_t<T>>) {
    out << '(';
    [&]<std::size_t... Is>(std::index_sequence<Is...> /*elements*/) {
      ((out << (Is == 0 ? "" : ", "), detail::print_item(out, detail::element_of<Is>(value))), ...);
    }(std::make_index_sequence<cuda::std::tuple_size_v<as_tuple_t<T>>>{});
    out << ')';
  } else if constexpr (one_of<T, bool, signed char, unsigned char>) {
    out << static_cast<int>(value);
  } else if constexpr (half_float<T>) {
    out << static_cast<float>(value);
  } else if constexpr (std::is_enum_v<T> && !requires { operator<<(out, value); }) {
    out << +static_cast<std::underlying_type_t<T>>(value);
  } else if constexpr (requires { out << value; }) {
    out << value;
  } else {
    static_assert(never<T>,
                  "sluice: these items have no operator<<; define one, or transform them to "
                  "numbers or tuples.");
  }
}

template <class Out, class T>
Out& print_excerpt(Out& out, const excerpt<T>& items) {
  const bool is_cut = items.total > 2 * excerpt_end;
  out << '[';
  for (index_t i = 0; i < std::ssize(items.shown); ++i) {
    if (i != 0) out << ", ";
    if (is_cut && i == excerpt_end) out << "..., ";
    detail::print_item(out, items.shown[static_cast<std::size_t>(i)]);
  }
  out << ']';
  if (is_cut) out << " (" << std::to_string(items.total) << " items)";
  return out;
}

/// Only for its message.
template <class Traits, closed_expression F>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const F& /*f*/) {
  static_assert(
      never<F>,
      "sluice: an expression of scalars has a value only in a pipeline; on the host, work "
      "with s.get().");
  return out;
}

/// Waits, and prints. One template for all three, so that a user's own overload is a better match.
/// Unlike `source`, its constraint may be asked of a user's incomplete type.
template <class Traits, class Items>
  requires std::is_convertible_v<const Items*, const source_tag*> || is_buffer<Items> ||
           is_scalar<Items>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const Items& items) {
  if constexpr (is_scalar<Items>) {
    detail::print_item(out, items.get());
    return out;
  } else if constexpr (is_buffer<Items>) {
    return detail::print_excerpt(out, detail::excerpt_of(items));
  } else {
    return detail::print_excerpt(out,
                                 detail::execute(detail::as_pipeline(items), excerpt_terminal{}));
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

using detail::operator<<;  // NOLINT(misc-unused-using-decls): buffers and scalars find it here

}  // namespace sluice::inline SLUICE_ABI
