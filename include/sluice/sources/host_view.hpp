// Any other sized random-access range, which is taken to be host memory.
#pragma once

#include <thrust/device_reference.h>

#include <iterator>
#include <memory>
#include <ranges>
#include <sluice/algorithms/contiguous.hpp>
#include <sluice/flow/iterator_io.hpp>
#include <sluice/sources/vector.hpp>
#include <vector>

namespace sluice::detail::inline SLUICE_ABI {

template <class V>
concept host_view = !contiguous_vector<V> && !device_container<V> && !source<V> &&
                    std::ranges::random_access_range<V> && std::ranges::sized_range<V>;

template <class V>
inline constexpr bool is_view = std::ranges::view<V>;

// Two pointers say no more than a span does.
template <class T>
inline constexpr bool is_bare_span<std::ranges::subrange<T*>> = true;

template <class T>
inline constexpr bool is_device_reference = false;
template <class T>
inline constexpr bool is_device_reference<thrust::device_reference<T>> = true;

/// Reads a view, or a copy of it if it is also being written.
template <class Iterator, class T>
struct view_reader {
  iterator_reader<Iterator, T> original;
  const item<T>* copy = nullptr;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<T> operator()(index_t position) const {
    return copy == nullptr ? original(position) : copy[position];
  }
};

/// `R` is a reference for a borrowed range.
template <class R>
struct host_view_source : source_tag {
  using range = std::remove_reference_t<R>;
  using iterator = std::ranges::iterator_t<range>;
  using value = value_of_t<std::ranges::range_value_t<range>>;
  using reference = std::ranges::range_reference_t<range>;

  static_assert(!is_device_reference<std::remove_cvref_t<reference>>,
                "sluice: this host view reads device memory one item at a time; give the vector "
                "itself or range(first, last), and use Sluice's stages.");

  static constexpr bool contiguous = std::ranges::contiguous_range<range>;
  // A view that can be copied holds no container.
  static constexpr bool borrows =
      std::ranges::borrowed_range<R> || (is_view<range> && std::copyable<range>);
  static constexpr part_traits traits{
      .memory = memory_space::host, .owns = !borrows, .in_place_safe = contiguous};
  // Not through proxies: threads that wrote the bits of a vector<bool> would race.
  static constexpr bool writable = std::is_same_v<reference, value&>;
  static constexpr bool has_length = false;

  holder_t<R> held;

  [[nodiscard]] auto memory() const
    requires contiguous
  {
    return memory_source<std::remove_reference_t<reference>, memory_space::host>{
        {}, std::ranges::data(*held), size()};
  }

  template <any_execution Exec>
  auto open(Exec& exec, const read_demand& wanted) const {
    if constexpr (contiguous) {
      return memory().open(exec, wanted);
    } else {
      view_reader<iterator, value> read{{std::ranges::begin(*held)}};
      bool written = false;
      for_each_end(
          [&](const region& end) { written = exec.must_copy(end, wanted.use) || written; });
      if (written && exec.is_live()) {
        const auto copy = std::make_shared<std::vector<item<value>>>();
        for (index_t i = 0, n = size(); i < n; ++i) copy->push_back(read.original(i));
        exec.keep(copy);
        read.copy = copy->data();
      }
      return detail::source_flow<true>(read, extent{size()});
    }
  }

  auto open_sink(execution& exec, const char* op) const {
    if constexpr (contiguous) {
      return memory().open_sink(exec, op);
    } else {
      for_each_end([&](const region& end) { exec.will_write(end, op); });
      return detail::make_sink(iterator_writer<iterator, value, true>{std::ranges::begin(*held)},
                               room_for(size(), exec.reporter(overflow(op))));
    }
  }

 private:
  [[nodiscard]] index_t size() const {
    return checked_size("host view", static_cast<index_t>(std::ranges::size(*held)));
  }

  /// The first and last items stand for the memory behind a view, which it does not show.
  template <class F>
  void for_each_end([[maybe_unused]] const F& f) const {
    if constexpr (std::is_lvalue_reference_v<reference>) {
      if (size() == 0) return;
      const auto first = std::ranges::begin(*held);
      const auto last = first + static_cast<std::iter_difference_t<iterator>>(size() - 1);
      const region front = region_of(std::addressof(*first), 1);
      const region back = region_of(std::addressof(*last), 1);
      f(front);
      if (back != front) f(back);
    }
  }
};

template <host_view V>
struct source_adapter<V> {
  template <std::ranges::range R>
  static host_view_source<R> adapt(R&& given) {
    return {{}, detail::hold(std::forward<R>(given))};
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
