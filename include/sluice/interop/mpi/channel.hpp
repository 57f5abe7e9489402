// Sluice's own duplicate of a user's communicator, and every MPI call that it makes.
#pragma once

#include <mpi.h>
#if defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cuda/cmath>
#include <iterator>
#include <memory>
#include <sluice/base/errors.hpp>
#include <sluice/base/extent.hpp>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace sluice::detail::inline SLUICE_ABI::mpi {

/// MPI counts in `int`, so anything longer goes in pieces.
inline constexpr index_t longest_message = index_t{1} << 30;

/// A rank that has started messages of this many bytes finishes them before it turns to more peers.
/// MPI takes buffers for every message in flight, and keeps them.
inline constexpr index_t enough_in_flight = index_t{1} << 19;

/// What each rank tells all others at the start of an exchange. It has one size, so that a rank
/// which has failed can answer without knowing which exchange the others are in.
struct envelope {
  std::int32_t failed = 0;
  std::int32_t bytes = 0;  // of the value, which follows apart if it does not fit here
  std::array<std::byte, 24> value{};
};

/// Memory on its way to or from `peer`.
struct message {
  int peer;
  std::byte* data;
  index_t bytes;
};

class channel {
 public:
  /// Collective the first time. The channel is cached on `user`, and lasts as long as that or a
  /// shard does.
  static std::shared_ptr<channel> of(MPI_Comm user) {
    check_usable(user);
    static const int key = make_key();
    void* cached = nullptr;
    int found = 0;
    MPI_Comm_get_attr(user, key, static_cast<void*>(&cached), &found);
    if (found != 0) return *static_cast<std::shared_ptr<channel>*>(cached);

    auto made = std::make_shared<channel>(user);
    MPI_Comm_set_attr(user, key, new std::shared_ptr<channel>(made));
    return made;
  }

  explicit channel(MPI_Comm user) {
    MPI_Comm_rank(user, &rank_);
    MPI_Comm_size(user, &size_);
    inbox_.resize(static_cast<std::size_t>(size_));
    if (MPI_Comm_dup(user, &comm_) != MPI_SUCCESS) throw sluice_error("shard: MPI_Comm_dup failed");
    // Once the transport fails the ranks cannot agree on anything, so the job has to end.
    MPI_Comm_set_errhandler(comm_, MPI_ERRORS_ARE_FATAL);
  }

  channel(const channel&) = delete;
  channel& operator=(const channel&) = delete;

  ~channel() {
    if (is_running()) MPI_Comm_free(&comm_);
  }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  static void check_running() {
    if (is_running()) return;
    throw sluice_error("shard: MPI is not running; use shards between MPI_Init and MPI_Finalize");
  }

  /// Every rank's envelope. It allocates nothing, so a rank that is out of memory can take part.
  std::span<const envelope> post(const envelope& own) {
    gather(&own, inbox_.data(), sizeof(envelope));
    return inbox_;
  }

  void gather(const void* own, void* all, int bytes) {
    MPI_Allgather(own, bytes, MPI_BYTE, all, bytes, MPI_BYTE, comm_);
  }

  void broadcast(void* data, int bytes, int root) { MPI_Bcast(data, bytes, MPI_BYTE, root, comm_); }

  void trade(const index_t* sent, index_t* received) {
    MPI_Alltoall(sent, 1, MPI_INT64_T, received, 1, MPI_INT64_T, comm_);
  }

  /// Whether the user asks that MPI get device memory. Asking that of one that does not report
  /// itself CUDA-aware is an error, where it could be a crash.
  static bool takes_device_memory() {
    const char* asked =
        std::getenv("SLUICE_MPI_DEVICE_MEMORY");  // NOLINT(concurrency-mt-unsafe): only read
    if (asked == nullptr || std::string_view(asked) != "1") return false;
#if defined(SLUICE_BACKEND_HOST)
    return true;
#else
#if defined(OMPI_HAVE_MPI_EXT_CUDA) || defined(MPIX_GPU_SUPPORT_CUDA)
    if (MPIX_Query_cuda_support() != 0) return true;
#endif
    throw sluice_error(
        "shard: SLUICE_MPI_DEVICE_MEMORY is 1, but this MPI does not report that it is CUDA-aware");
#endif
  }

  /// Replaces each count by its sum over the ranks.
  void add_up(std::span<index_t> counts) {
    constexpr index_t piece = longest_message / sizeof(index_t);
    for (index_t done = 0; done < std::ssize(counts); done += piece) {
      const auto items = static_cast<int>(min_index(piece, std::ssize(counts) - done));
      MPI_Allreduce(MPI_IN_PLACE, counts.data() + done, items, MPI_INT64_T, MPI_SUM, comm_);
    }
  }

  /// Room for the requests of a `transfer`.
  static std::vector<MPI_Request> requests_for(std::span<const message> sends,
                                               std::span<const message> receives) {
    index_t pieces = 0;
    for (const auto list : {sends, receives}) {
      for (const message& each : list) pieces += cuda::ceil_div(each.bytes, longest_message);
    }
    return std::vector<MPI_Request>(static_cast<std::size_t>(pieces));
  }

  /// Sends to the next rank while it receives from the one before, then to the next but one, and
  /// so on. Both ends of a message reach it in that order, so no rank waits for ever. Each list has
  /// at most one message a peer, and is reordered.
  void transfer(std::span<message> sends, std::span<message> receives,
                std::span<MPI_Request> requests) {
    const auto ahead = [&](const message& each) { return (each.peer - rank_ + size_) % size_; };
    const auto behind = [&](const message& each) { return (rank_ - each.peer + size_) % size_; };
    std::ranges::sort(sends, {}, ahead);
    std::ranges::sort(receives, {}, behind);

    int started = 0;
    index_t in_flight = 0;
    // Pieces between two ranks arrive in the order of sending, so one tag serves.
    const auto start = [&](const message& each, auto call) {
      for (index_t done = 0; done < each.bytes; done += longest_message) {
        const auto bytes = static_cast<int>(min_index(longest_message, each.bytes - done));
        call(each.data + done, bytes, MPI_BYTE, each.peer, 0, comm_, &requests[started++]);
      }
      in_flight += each.bytes;
    };
    auto send = sends.begin();
    auto receive = receives.begin();
    for (int distance = 0; distance < size_; ++distance) {
      if (receive != receives.end() && behind(*receive) == distance) start(*receive++, MPI_Irecv);
      if (send != sends.end() && ahead(*send) == distance) start(*send++, MPI_Isend);
      if (in_flight < enough_in_flight && distance + 1 < size_) continue;
      MPI_Waitall(std::exchange(started, 0), requests.data(), MPI_STATUSES_IGNORE);
      in_flight = 0;
    }
  }

 private:
  static bool is_running() {
    int started = 0;
    int ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started != 0 && ended == 0;
  }

  static void check_usable(MPI_Comm user) {
    check_running();
    if (user == MPI_COMM_NULL) throw sluice_error("shard: the communicator is MPI_COMM_NULL");
    int joins_two_groups = 0;
    MPI_Comm_test_inter(user, &joins_two_groups);
    if (joins_two_groups != 0) {
      throw sluice_error("shard: an intercommunicator has no one order of ranks; merge it first");
    }
  }

  static int forget(MPI_Comm /*user*/, int /*key*/, void* cached, void* /*extra*/) {
    delete static_cast<std::shared_ptr<channel>*>(cached);
    return MPI_SUCCESS;
  }

  static int make_key() {
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &key, nullptr);
    return key;
  }

  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
  std::vector<envelope> inbox_;
};

}  // namespace sluice::detail::inline SLUICE_ABI::mpi
