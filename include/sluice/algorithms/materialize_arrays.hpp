// `materialize`, for primitives that fill whole arrays and take no writer, as sorts do.
#pragma once

#include <sluice/algorithms/materialize.hpp>
#include <sluice/backend/for_each.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Storing a `T` in a `U` only copies its bits.
template <class T, class U>
concept same_bits = std::same_as<T, U> || (integer<T> && integer<U> && sizeof(T) == sizeof(U));

/// Gives a stage its arrays. Where the later `Steps` would only copy one to the terminal's
/// destination, it is that destination; else it is temporary storage.
template <class Steps, writer Writer>
class output_arrays {
 public:
  output_arrays(execution& exec, const sink<Writer>& to) : exec_(&exec), to_(to) {}

  /// For the items' values. The primitive must write nothing past their real length.
  template <class T>
  T* values(const extent& length) {
    return array<T, std::is_same_v<Steps, no_steps>>(length);
  }

  /// For positions, which `AreOrigins` or not.
  template <bool AreOrigins>
  std::uint32_t* positions(const extent& length) {
    return array < std::uint32_t, AreOrigins && Steps::is_origin > (length);
  }

  /// For the two elements of items that are pairs.
  template <class A, class B>
  std::pair<A*, B*> pairs(const extent& length) {
    if constexpr (std::is_same_v<Steps, no_steps> && writes_columns<Writer> &&
                  is_pair_of_bits<A, B>(static_cast<typename Writer::value_type*>(nullptr))) {
      const auto [first, second] = to_.out.columns();
      if (claim(length)) return {reinterpret_cast<A*>(first), reinterpret_cast<B*>(second)};
    }
    return {exec_->temporary<A>(length.bound), exec_->temporary<B>(length.bound)};
  }

  [[nodiscard]] bool gave_destination() const { return gave_destination_; }

 private:
  template <class A, class B, same_bits<A> C, same_bits<B> D>
  static constexpr bool is_pair_of_bits(const cuda::std::tuple<C, D>* /*stored*/) {
    return true;
  }
  template <class A, class B>
  static constexpr bool is_pair_of_bits(const void* /*stored*/) {
    return false;
  }

  template <class T, bool IsResult>
  T* array(const extent& length) {
    if constexpr (IsResult && is_pointer_writer<Writer> &&
                  same_bits<T, typename Writer::value_type>) {
      if (claim(length)) return reinterpret_cast<T*>(to_.out.data);
    }
    return exec_->temporary<T>(length.bound);
  }

  bool claim(const extent& length) {
    gave_destination_ = length.bound <= to_.limits.capacity && to_.limits.start == nullptr;
    return gave_destination_;
  }

  execution* exec_;
  sink<Writer> to_;
  bool gave_destination_ = false;
};

/// The steps of `pending`, on the items of a flow that has none of its own.
template <class Pending, dense_flow Flow>
  requires std::same_as<typename Flow::items_type::steps_type, no_steps>
auto with_steps_of(const Pending& pending, const Flow& in) {
  using items =
      fused<typename Flow::reader_type, typename Pending::steps_type, typename Pending::value_type>;
  return flow<items, Flow::sized, Flow::dimensions>{
      {in.items.read, pending.steps}, in.length, in.origins};
}

/// The flow that `fill(arrays)` gives, once it has filled what it took from the `output_arrays`.
/// Its type, length and bounds are those of `like`. As for `materialize`, `fill` may be called
/// later.
template <any_execution Exec, dense_flow Flow, any_demand Later, class Fill>
auto materialize_arrays(Exec& exec, [[maybe_unused]] const Flow& like, const Later& /*later*/,
                        const Fill& fill) {
  if constexpr (Later::feeds_sink) {
    auto produce = [&exec, fill]<class Pending, class Writer>(const Pending& pending,
                                                              const sink<Writer>& to) {
      output_arrays<typename Pending::steps_type, Writer> arrays(exec, to);
      const auto filled = fill(arrays);
      if (arrays.gave_destination()) return detail::finish_later(exec, to.limits, filled.length);
      store_items(exec, detail::with_steps_of(pending, filled), to);
    };
    using read = deferred_reader<typename Flow::value_type, decltype(produce)>;
    return like.template with_reader<Flow::sized>(read{produce}, like.length, like.bounds);
  } else {
    output_arrays<no_steps, temporary_writer<std::byte>> arrays(exec, {});
    return fill(arrays);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
