// Where stored items go.
#pragma once

#include <sluice/base/convert.hpp>
#include <sluice/base/length_ref.hpp>
#include <sluice/base/record_access.hpp>
#include <sluice/runtime/fault.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Has `value_type`, and `put(position, value)`, which converts and does not check.
template <class W>
concept writer = requires { typename W::value_type; };

template <class T>
struct pointer_writer {
  using value_type = T;

  T* data;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class Value>
  SLUICE_FN void put(index_t position, const Value& value) const {
    if constexpr (vector_record<T>) {
      const T record = detail::convert<T>(value);
      if (!detail::store_as_vectors(data, position, record)) data[position] = record;
    } else {
      data[position] = detail::convert<T>(value);
    }
  }
};

/// For uninitialised memory, whose items need not be assignable.
template <class T>
struct temporary_writer {
  using value_type = T;
  T* data;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN void put(index_t position, const T& value) const {
    ::new (static_cast<void*>(data + position)) T(value);
  }
};

/// Stores tuples in plain arrays. `columns()` is a tuple of pointers to those.
template <class W>
concept writes_columns = requires(const W& out) { out.columns(); };

template <class W>
inline constexpr bool is_pointer_writer = false;
template <class T>
inline constexpr bool is_pointer_writer<pointer_writer<T>> = true;

constexpr error_info overflow(const char* op) {
  return {error_kind::capacity, op, "{} items do not fit in a capacity of {}"};
}

/// A further length that a sink sets: a zip of buffers has one for each buffer but the first.
struct extra_length {
  length_ref length;
  index_t* host_length = nullptr;
};

/// All of a sink that does not depend on the item type.
struct sink_limits {
  index_t capacity = 0;
  length_ref length{};             // receives the number of items, if set
  index_t* host_length = nullptr;  // pinned host copy of the length
  const index_t* start = nullptr;  // the items that are there already, when appending
  error_reporter too_many{};       // if not set, items past the capacity are cut on purpose
  const extra_length* extra_lengths = nullptr;  // in scratch
  int extra_count = 0;
  bool may_stop_when_full = false;  // whether the items past the capacity need not be looked at

  const index_t* enough = nullptr;  // if set, nor need those past this many

  /// The position of the first new item.
  [[nodiscard]] SLUICE_FN index_t first() const { return start != nullptr ? *start : 0; }

  /// Called once, by one thread, with the number of new items, those that did not fit included.
  SLUICE_FN void finish(index_t items) const {
    const index_t total = first() + items;
    if (total > capacity && too_many.record != nullptr) too_many.report(total, capacity);
    if (length) length.store(min_index(total, capacity));
    if (host_length != nullptr) *host_length = min_index(total, capacity);
    SLUICE_DETAIL_KEEP_ROLLED
    for (int i = 0; i < extra_count; ++i) {
      extra_lengths[i].length.store(min_index(total, capacity));
      if (extra_lengths[i].host_length != nullptr)
        *extra_lengths[i].host_length = min_index(total, capacity);
    }
  }
};

inline sink_limits room_for(index_t capacity, const error_reporter& too_many = {},
                            length_ref length = {}) {
  return {.capacity = capacity, .length = length, .too_many = too_many};
}

template <writer Writer>
struct sink {
  using writer_type = Writer;
  using value_type = typename Writer::value_type;

  Writer out;
  sink_limits limits;

  /// Stores one of the new items, if it fits.
  template <class Value>
  SLUICE_FN void put(index_t output_index, const Value& value) const {
    const index_t position = limits.first() + output_index;
    if (position < limits.capacity) out.put(position, value);
  }
};

template <writer Writer>
sink<Writer> make_sink(const Writer& out, const sink_limits& limits) {
  return {out, limits};
}

/// A writer, and how many positions it takes.
template <writer Writer>
struct bounded_writer {
  Writer out;
  index_t room;
};

/// For a kernel that can stop early, and so need not check every position. A writer that checks
/// them overloads this, to give one that does not.
template <writer Writer>
SLUICE_FN bounded_writer<Writer> unchecked(const Writer& out) {
  return {out, unbounded};
}

/// Stores each item of an unfiltered flow at its position.
template <writer Writer>
struct store_at_position {
  sink<Writer> to;

  template <class Item>
  SLUICE_FN void operator()(const Item& in) const {
    to.put(in.position, in.value);
  }
  SLUICE_FN void finish(index_t items) const { to.limits.finish(items); }
};

struct finish_sink {
  sink_limits limits;
  extent items;

  SLUICE_FN void operator()() const { limits.finish(items.get()); }
};

}  // namespace sluice::detail::inline SLUICE_ABI
