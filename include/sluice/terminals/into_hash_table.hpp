// Fills a hash_table, and lets look-ups use it.
#pragma once

#include <sluice/algorithms/keys/match.hpp>
#include <sluice/sources/buffer.hpp>
#include <sluice/sources/hash_table.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class Key>
struct entry_reader {
  const table_entry<Key>* entries;

  SLUICE_FN item<Key> operator()(index_t entry) const {
    return {entries[entry].key, entries[entry].origin, entry};
  }
};

template <hash_key K>
duplicate_lists lists_of(hash_table_state<K>& state) {
  return {state.duplicates.data(), state.duplicate_ends.data(), state.duplicate_total.data()};
}

template <hash_key K>
struct fits_table_step : step {
  static constexpr bool reads_origin = true;
  error_reporter misfit;

  template <hash_key Given>
  SLUICE_FN bool operator()(const Given& key, index_t origin) const {
    const bool fits = key_packing<K>(key).fits;
    if (!fits) misfit.report(origin);
    return fits;
  }
};

template <hash_key K>
struct table_entry_step : step {
  static constexpr bool reads_origin = true;

  template <hash_key Given>
  SLUICE_FN table_entry<packed_key_t<K>> operator()(const Given& key, index_t origin) const {
    return {key_packing<K>(key).key, origin};
  }
};

template <hash_key K>
struct into_hash_table_terminal : terminal_tag {
  static constexpr const char* name = "into";
  static constexpr part_traits traits =
      part_traits{.memory = memory_space::device} + part_traits{.uses_origins = true};
  static constexpr bool synchronizes = false;

  hash_table<K>* table;

  template <any_execution Exec, any_pipeline Pipeline>
  void launch(Exec& exec, const Pipeline& items) const {
    auto& state = access::handle(*table);
    auto to = detail::as_source(state.entries).open_sink(exec, name);
    const auto in = items.template open_for<into_hash_table_terminal>(exec);
    using flow = std::remove_const_t<decltype(in)>;
    if constexpr (check_hash_key<K, typename flow::value_type>()) {
      if (has_known_count<flow> && in.length.bound > to.limits.capacity) {
        raise(overflow(name), in.length.bound, to.limits.capacity);
      }
      if (exec.is_live())
        state.largest_origin = max_index(state.largest_origin, in.origins.largest());

      // A store that sets the host's length takes itself for the last launch.
      sink_limits on_host = room_for(to.limits.capacity);
      std::swap(on_host.host_length, to.limits.host_length);
      store_items(exec, fitting(exec, in).map(table_entry_step<K>{}), to);
      const extent length{to.limits.capacity,
                          static_cast<const index_t*>(to.limits.length.address())};
      single_task(exec, finish_sink{on_host, length});
      if (length.bound == 0) return;

      const auto keys =
          detail::source_flow<false>(entry_reader<packed_key_t<K>>{to.out.data}, length);
      detail::list_duplicates(exec, detail::fill_table(exec, keys, state.slots.data(), state.seed),
                              length, detail::lists_of(state));
    }
  }

 private:
  template <any_flow Flow>
  static auto fitting([[maybe_unused]] execution& exec, const Flow& in) {
    if constexpr (std::is_same_v<typename Flow::value_type, K>) {
      return in;
    } else {
      const error_info misfit{
          error_kind::size, name,
          "the key with origin {} does not fit the table's type; give the table a wider one"};
      return in.filter(fits_table_step<K>{{}, exec.reporter(misfit)});
    }
  }
};

/// `R` is a reference for a borrowed table.
template <class R>
struct stored_table {
  using key = typename std::remove_cvref_t<R>::key_type;
  static constexpr part_traits traits{memory_space::device, !std::is_lvalue_reference_v<R>};

  holder_t<R> table;

  template <bool Origins, any_execution Exec>
  auto open_index(Exec& exec, const char* /*op*/) const {
    auto& state = access::handle(*table);
    const auto entries = detail::open_table(exec, detail::as_source(state.entries));
    const extent size = detail::derive_length<false>(exec, entries.length, slots_for{});
    using read = entry_reader<packed_key_t<key>>;
    return key_index<key, read>{{{entries.items.read.data}, state.slots.data(), size, state.seed},
                                entries.length,
                                state.largest_origin};
  }

  template <reader Keys>
  duplicate_lists open_duplicates(execution& /*exec*/,
                                  const key_index<key, Keys>& /*index*/) const {
    return detail::lists_of(access::handle(*table));
  }
};

template <hash_key K>
struct table_adapter<hash_table<K>> {
  template <class R>
  static stored_table<R> adapt(R&& given) {
    return {detail::hold(std::forward<R>(given))};
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Replaces the contents of `table` with the items and their origins, with no wait.
template <detail::hash_key K>
[[nodiscard]] auto into(hash_table<K>& table) {
  return detail::make_closure(detail::into_hash_table_terminal<K>{{}, &table});
}

}  // namespace sluice::inline SLUICE_ABI
