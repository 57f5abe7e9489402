#pragma once

#include <algorithm>
#include <array>
#include <cuda/std/array>
#include <sluice/algorithms/lengths.hpp>
#include <sluice/backend/for_each.hpp>
#include <sluice/base/convert.hpp>
#include <sluice/pipeline/adapt.hpp>
#include <sluice/pipeline/convertible.hpp>
#include <tuple>

namespace sluice::detail::inline SLUICE_ABI {

constexpr error_info unequal_zip() {
  return {error_kind::size, "zip", "the lengths {} and {} differ"};
}

// Not lambdas, which cuda::std::apply could not call from both processors.
struct reader_columns {
  SLUICE_FN auto operator()(const auto&... parts) const {
    return cuda::std::make_tuple(parts.read.data...);
  }
};
struct writer_columns {
  SLUICE_FN auto operator()(const auto&... parts) const {
    return cuda::std::make_tuple(parts.data...);
  }
};

template <reader... Parts>
struct zip_reader {
  using value = cuda::std::tuple<read_t<Parts>...>;
  static constexpr bool numbers_afresh = true;

  cuda::std::tuple<Parts...> parts;

  SLUICE_FN item<value> operator()(index_t position) const {
    return read(position, std::index_sequence_for<Parts...>{});
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  template <std::size_t... Is>
  SLUICE_FN item<value> read(index_t position, std::index_sequence<Is...> /*parts*/) const {
    return {value(cuda::std::get<Is>(parts)(position).value...), position, position};
  }

  template <std::size_t I>
  [[nodiscard]] auto part() const {
    return cuda::std::get<I>(parts);
  }

  [[nodiscard]] SLUICE_FN auto columns() const
    requires(std::is_same_v<Parts, fused<pointer_reader<read_t<Parts>>>> && ...)
  {
    return cuda::std::apply(reader_columns{}, parts);
  }
};

template <class T, std::size_t N>
concept has_elements = cuda::std::tuple_size<T>::value == N;

template <writer... Parts>
struct zip_writer {
  using value_type = cuda::std::tuple<typename Parts::value_type...>;

  cuda::std::tuple<Parts...> parts;

  template <class Value>
  SLUICE_FN void put(index_t position, const Value& value) const {
    if constexpr (pair_value<Value>) {
      put(position, detail::convert<as_tuple_t<Value>>(value));
    } else if constexpr (has_elements<Value, sizeof...(Parts)>) {
      put_each(position, value, std::index_sequence_for<Parts...>{});
    } else {
      static_assert(never<Value>,
                    "sluice: a zip stores tuples with one element for each of its ranges; "
                    "transform the items to fit first.");
    }
  }

  [[nodiscard]] auto columns() const
    requires(is_pointer_writer<Parts> && ...)
  {
    return cuda::std::apply(writer_columns{}, parts);
  }

  template <class Value, std::size_t... Is>
  SLUICE_FN void put_each(index_t position, const Value& value,
                          std::index_sequence<Is...> /*parts*/) const {
    (cuda::std::get<Is>(parts).put(position, cuda::std::get<Is>(value)), ...);
  }
};

template <std::size_t N>
struct shortest_length {
  cuda::std::array<extent, N> lengths;
  error_reporter unequal;

  SLUICE_FN index_t operator()() const {
    const index_t first = lengths[0].get();
    index_t shortest = first;
    for (const extent& each : lengths) {
      if (each.get() != first) unequal.report(first, each.get());
      shortest = min_index(shortest, each.get());
    }
    return shortest;
  }
};

/// The length of a zip. What the host knows is compared here, and the rest beside the data.
template <bool Sized, any_execution Exec, std::size_t N>
extent zip_length(Exec& exec, const cuda::std::array<extent, N>& lengths) {
  index_t bound = unbounded;
  const extent* known = nullptr;
  for (const extent& each : lengths) {
    bound = min_index(bound, each.bound);
    if (each.device_value != nullptr) continue;
    if (known == nullptr) known = &each;
    if (each.bound != known->bound) raise(unequal_zip(), known->bound, each.bound);
  }
  if constexpr (Sized) {
    return {bound};
  } else {
    return detail::stored_length(exec, bound,
                                 shortest_length<N>{lengths, exec.reporter(unequal_zip())});
  }
}

template <any_execution Exec, dense_flow... Flows>
auto zip_flows(Exec& exec, const Flows&... in) {
  constexpr bool sized = (Flows::sized && ...);
  const extent length =
      detail::zip_length<sized>(exec, cuda::std::array<extent, sizeof...(Flows)>{in.length...});

  constexpr std::array<std::size_t, sizeof...(Flows)> dimensions{Flows::dimensions...};
  constexpr std::size_t shaped =
      std::max_element(dimensions.begin(), dimensions.end()) - dimensions.begin();
  auto shape = std::get<shaped>(std::tie(in...)).origins.shape;
  if (shape.size() == 1) shape.front() = length.bound;

  using read = zip_reader<typename Flows::items_type...>;
  return detail::source_flow<sized>(read{{in.items...}}, length, shape,
                                    detail::join_bounds(in.bounds...));
}

template <std::size_t N>
struct write_length_list {
  cuda::std::array<extra_length, N> list;
  extra_length* out;

  SLUICE_FN void operator()() const {
    for (std::size_t i = 0; i < N; ++i) out[i] = list[i];
  }
};

/// The limits of a zip, `Lengths` of whose ranges keep a length.
template <std::size_t Lengths, any_execution Exec, std::size_t N>
sink_limits zip_limits(Exec& exec, const char* op, const std::array<sink_limits, N>& parts) {
  const auto keeps_length = [](const sink_limits& part) { return static_cast<bool>(part.length); };
  const auto lead = std::find_if(parts.begin(), parts.end(), keeps_length);
  sink_limits all = lead != parts.end() ? *lead : parts.front();
  for (const sink_limits& part : parts) {
    if (Lengths == 0 && part.capacity != all.capacity) {
      raise(unequal_zip(), all.capacity, part.capacity);
    }
    all.capacity = min_index(all.capacity, part.capacity);
  }
  if constexpr (Lengths > 1) {
    write_length_list<Lengths - 1> extra_lengths{
        {}, exec.template temporary<extra_length>(Lengths - 1)};
    all.extra_lengths = extra_lengths.out;
    for (auto part = lead; part != parts.end(); ++part) {
      if (part == lead || !part->length) continue;
      check_fits(op, all.capacity, part->length.largest());
      extra_lengths.list[all.extra_count++] = {part->length, part->host_length};
    }
    single_task(exec, extra_lengths);
  }
  return all;
}

template <class S>
inline constexpr std::size_t lengths_kept = 0;
template <destination S>
inline constexpr std::size_t lengths_kept<S> = S::has_length ? 1 : 0;

template <class S>
concept has_extra_lengths = S::lengths > 1;

template <source... Parts>
struct zip_source : convertible<zip_source<Parts...>> {
  static constexpr part_traits traits = traits_of<Parts...>;
  static constexpr bool writable = (destination<Parts> && ...);
  static constexpr std::size_t lengths = (lengths_kept<Parts> + ...);
  static constexpr bool has_length = lengths != 0;

  std::tuple<Parts...> parts;

  template <any_execution Exec>
  auto open(Exec& exec, const read_demand& wanted) const {
    return open(exec, wanted, std::index_sequence_for<Parts...>{});
  }

  template <any_execution Exec>
  auto open_sink(Exec& exec, const char* op) const {
    return open_sink(exec, op, std::index_sequence_for<Parts...>{});
  }

 private:
  // Braces, so that the parts are opened from left to right.
  template <any_execution Exec, std::size_t... Is>
  auto open(Exec& exec, const read_demand& wanted, std::index_sequence<Is...> /*parts*/) const {
    const std::tuple flows{detail::open_dense(exec, std::get<Is>(parts), wanted)...};
    return detail::zip_flows(exec, std::get<Is>(flows)...);
  }

  template <any_execution Exec, std::size_t... Is>
  auto open_sink(Exec& exec, const char* op, std::index_sequence<Is...> /*parts*/) const {
    static_assert(!(has_extra_lengths<Parts> || ...),
                  "sluice: a zip of buffers cannot be written inside another zip; put all the "
                  "buffers in one zip.");
    const std::tuple sinks{std::get<Is>(parts).open_sink(exec, op)...};
    const std::array<sink_limits, sizeof...(Is)> limits{std::get<Is>(sinks).limits...};
    using write = zip_writer<decltype(std::get<Is>(sinks).out)...>;
    return detail::make_sink(write{{std::get<Is>(sinks).out...}},
                             detail::zip_limits<lengths>(exec, op, limits));
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Tuples of the items that stand at the same position in ranges of one length. It has the shape
/// of a matrix or grid among them, and is a destination if they all are.
template <class... Ranges>
  requires(sizeof...(Ranges) > 0)
[[nodiscard]] auto zip(Ranges&&... ranges) {
  return detail::zip_source<detail::source_t<Ranges>...>{
      {}, {detail::as_inner_source(std::forward<Ranges>(ranges))...}};
}

}  // namespace sluice::inline SLUICE_ABI
