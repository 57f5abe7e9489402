// New lengths from old ones, on the host or on the device.
#pragma once

#include <sluice/backend/for_each.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class LengthFn>
struct write_length {
  LengthFn length_fn;
  index_t* out;

  SLUICE_FN void operator()() const { *out = length_fn(); }
};

/// A length that `length_fn()` works out beside the data. It must lie in [0, bound].
template <any_execution Exec, class LengthFn>
extent stored_length(Exec& exec, index_t bound, const LengthFn& length_fn) {
  auto* out = exec.template temporary<index_t>(1);
  single_task(exec, write_length<LengthFn>{length_fn, out});
  return {bound, out};
}

template <class LengthFn>
struct length_after {
  extent before;
  LengthFn length_fn;

  SLUICE_FN index_t operator()() const { return length_fn(before.get()); }
};

/// `length_fn(length)`, for a function that never falls as its argument grows.
template <bool Sized, any_execution Exec, class LengthFn>
extent derive_length(Exec& exec, const extent& before, const LengthFn& length_fn) {
  if constexpr (Sized) {
    return {length_fn(before.bound)};
  } else {
    const index_t bound = before.bound == unbounded ? unbounded : length_fn(before.bound);
    return detail::stored_length(exec, bound, length_after<LengthFn>{before, length_fn});
  }
}

struct length_up_to {
  index_t limit;

  SLUICE_FN index_t operator()(index_t length) const { return min_index(length, limit); }
};

/// The length of the first `limit` positions.
template <bool Sized, any_execution Exec>
extent limit_length(Exec& exec, const extent& before, index_t limit) {
  extent length = detail::derive_length<Sized>(exec, before, length_up_to{limit});
  length.bound = min_index(length.bound, limit);
  return length;
}

struct length_less {
  index_t dropped;

  SLUICE_FN index_t operator()(index_t length) const { return max_index(length - dropped, 0); }
};

/// `LengthFn{count}(length)`, for a count on the device.
template <one_of<length_up_to, length_less> LengthFn>
struct length_by_count {
  extent before;
  extent count;

  SLUICE_FN index_t operator()() const { return LengthFn{count.get()}(before.get()); }
};

struct clamped_length {
  length_ref given;
  extent room;
  error_reporter outside;  // if not set, it clamps in silence

  SLUICE_FN index_t operator()() const {
    const index_t length = given.load();
    const index_t bound = room.get();
    if (length >= 0 && length <= bound) return length;
    if (outside.record != nullptr) outside.report(length, bound);
    return length < 0 ? 0 : bound;
  }
};

/// A checked copy of a user's length, which the pipeline is then free to overwrite.
template <any_execution Exec>
extent snapshot_length(Exec& exec, const length_ref& given, const extent& room, const char* op) {
  const error_info outside{error_kind::size, op, "the length {} is outside its range of {} items"};
  return detail::stored_length(exec, room.bound,
                               clamped_length{given, room, exec.reporter(outside)});
}

}  // namespace sluice::detail::inline SLUICE_ABI
