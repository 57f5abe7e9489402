// The ranks during one run of one pipeline: their exchanges, and how they fail together.
//
// Every exchange opens with the ranks' envelopes, and nothing between that and its end can throw.
// An execution ends with an exchange too. So a rank that throws, wherever it is, has only to post a
// failed envelope: the others are on their way to post theirs.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <iterator>
#include <sluice/base/value_types.hpp>
#include <sluice/interop/mpi/channel.hpp>
#include <sluice/interop/mpi/failure.hpp>
#include <span>
#include <string>
#include <vector>

namespace sluice::detail::inline SLUICE_ABI::mpi {

/// The bytes of a `T`, which may have no default constructor, or one for the device only.
template <class T>
struct raw {
  static_assert(plain_data<T>,
                "sluice: items cross ranks as bytes, so they need a trivial destructor; send "
                "indices() or a plain struct instead.");

  alignas(T) std::array<std::byte, sizeof(T)> bytes{};

  static raw of(const T& value) {
    raw copy;
    std::memcpy(copy.bytes.data(), static_cast<const void*>(&value), sizeof(T));
    return copy;
  }

  [[nodiscard]] T& get() { return *std::launder(reinterpret_cast<T*>(bytes.data())); }
};

class team {
 public:
  explicit team(channel& link) : link_(&link) {}

  [[nodiscard]] int rank() const { return link_->rank(); }
  [[nodiscard]] int size() const { return link_->size(); }

  /// Gives the result of `work()` if it succeeds on every rank, and else throws on every rank.
  template <class Work>
  auto collectively(const Work& work) {
    channel::check_running();
    try {
      if constexpr (std::is_void_v<decltype(work())>) {
        work();
        conclude();
      } else {
        auto result = work();
        conclude();
        return result;
      }
    } catch (...) {
      if (!concluded_) share_failure();
      throw;
    }
  }

  /// Every rank's `own`, in rank order.
  template <class T>
  std::vector<T> gather(const T& own) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(static_cast<std::size_t>(size()));
    exchange(&own, all.data(), sizeof(T));
    return all;
  }

  /// The same for lists, which have one length on all ranks.
  template <class T>
  std::vector<T> gather_lists(const std::vector<T>& own) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(static_cast<std::size_t>(size()) * own.size());
    exchange(own.data(), all.data(), own.size() * sizeof(T));
    return all;
  }

  /// Throws a `size_error` unless every rank gives the same `value`.
  void require_same(index_t value, const char* op, const char* text) {
    const auto all = gather(value);
    for (const index_t other : all) {
      if (other != all.front()) raise({error_kind::size, op, text}, all.front(), other);
    }
  }

  void add_up(std::span<index_t> counts, const char* op) {
    require_same(std::ssize(counts), op, "one rank has {} bins and another has {}");
    link_->add_up(counts);
  }

  /// Takes a count for each rank, and gives the one that each has for this.
  std::vector<index_t> trade(const std::vector<index_t>& counts) {
    std::vector<index_t> received(counts.size());
    exchange(nullptr, nullptr, 0);
    link_->trade(counts.data(), received.data());
    return received;
  }

  void transfer(std::vector<message> sends, std::vector<message> receives) {
    auto requests = channel::requests_for(sends, receives);
    exchange(nullptr, nullptr, 0);
    link_->transfer(sends, receives, requests);
  }

  /// Lets the exchange just made be the execution's last, when nothing after it can fail on one
  /// rank alone.
  void conclude_early() { concluded_ = true; }

 private:
  void conclude() {
    if (!concluded_) exchange(nullptr, nullptr, 0);
    concluded_ = true;
  }

  void exchange(const void* own, void* all, std::size_t bytes) {
    envelope sent{.bytes = static_cast<std::int32_t>(bytes)};
    const bool enclosed = bytes <= sent.value.size();
    if (enclosed && bytes != 0) std::memcpy(sent.value.data(), own, bytes);

    const auto received = link_->post(sent);
    if (const int culprit = first_failed(received); culprit != size()) {
      hear(culprit, {}).throw_again();
    }
    check_in_step(received);

    if (!enclosed) {
      link_->gather(own, all, sent.bytes);
    } else if (bytes != 0) {
      auto* next = static_cast<std::byte*>(all);
      for (const envelope& each : received) next = std::copy_n(each.value.data(), bytes, next);
    }
  }

  void check_in_step(std::span<const envelope> received) {
    for (int other = 1; other < size(); ++other) {
      if (received[other].bytes == received.front().bytes) continue;
      concluded_ = true;
      throw sluice_error("shard: ranks 0 and " + std::to_string(other) +
                         " are running different pipelines; run the same ones, in the same order");
    }
  }

  /// Returns only if the exception that is being handled is a user's own, and the first.
  void share_failure() {
    const failure own = failure::current(rank());
    const int culprit = first_failed(link_->post({.failed = 1}));
    const failure first = hear(culprit, own);
    if (culprit != rank() || first.kind != failure::type::foreign) first.throw_again();
  }

  failure hear(int culprit, failure own) {
    concluded_ = true;
    link_->broadcast(&own, sizeof(own), culprit);
    return own;
  }

  static int first_failed(std::span<const envelope> received) {
    return static_cast<int>(std::ranges::find(received, 1, &envelope::failed) - received.begin());
  }

  channel* link_;
  bool concluded_ = false;
};

}  // namespace sluice::detail::inline SLUICE_ABI::mpi
