// The radix sort's second kernel: all the passes of a onesweep sort, but those whose digit is the
// same in every key.
//
// Blocks take tiles by ticket, and wait only for tiles that a running block has taken. So it needs
// no number of blocks to be resident.
#pragma once

#include <cub/block/block_scan.cuh>
#include <cub/util_ptx.cuh>
#include <sluice/backend/cuda/sort/radix_job.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// How often one digit occurs in each tile, or up to the end of it. A state is one word, so it
/// needs no fence, and it names its pass, so it needs no clearing for the next.
class digit_chain {
 public:
  __device__ digit_chain(counter* states, unsigned pass)
      : states_(states + threadIdx.x), aggregate_((2 * pass) + 1) {}

  __device__ void publish(unsigned tile, unsigned count, bool is_inclusive) const {
    state(tile).store((counter{aggregate_ + (is_inclusive ? 1 : 0)} << 32) | count, relaxed);
  }

  /// For any tile but the first, whose state must be inclusive.
  [[nodiscard]] __device__ unsigned look_back(unsigned own) const {
    unsigned before = 0;
    for (int tile = static_cast<int>(own) - 1;;) {
      counter seen[radix_tuning::look_back_window];
#pragma unroll
      for (int i = 0; i < radix_tuning::look_back_window; ++i) {
        seen[i] = state(::max(tile - i, 0)).load(relaxed);
      }
#pragma unroll
      for (const counter each : seen) {
        const auto status = static_cast<unsigned>(each >> 32);
        if (status < aggregate_) break;
        before += static_cast<unsigned>(each);
        if (status > aggregate_) return before;
        --tile;
      }
    }
  }

 private:
  [[nodiscard]] __device__ shared_word<counter> state(unsigned tile) const {
    return shared_word<counter>(states_[std::size_t{tile} * radix_digits]);
  }

  counter* states_;
  unsigned aggregate_;
};

struct radix_sweep_storage {
  using block_scan = cub::BlockScan<unsigned, radix_tuning::threads, cub::BLOCK_SCAN_WARP_SCANS>;

  /// A warp's count of each digit, and then where in the tile its next such item goes.
  unsigned cursors[radix_tuning::warps][radix_digits];
  /// From a place in the tile to one in the output.
  unsigned offsets[radix_digits];
  block_scan::TempStorage tile_scan;
  block_scan::TempStorage input_scan;
  unsigned ticket;
  unsigned taken;
  /// Each phase reads this afresh. Else the compiler would keep every digit, and spill.
  volatile unsigned shift;
};

/// One block's part in one pass. All threads call each function together.
template <class Order, class Payload>
class radix_pass {
  using job_type = radix_job<Order, Payload>;
  using bits = typename Order::bits;
  static constexpr int threads = radix_tuning::threads;
  static constexpr int most_rows = job_type::rows_in_registers();

 public:
  __device__ radix_pass(const job_type& job, radix_sweep_storage& shared, std::byte* tile_memory,
                        index_t n, int rows)
      : job_(job),
        shared_(shared),
        ranked_{reinterpret_cast<bits*>(tile_memory),
                reinterpret_cast<Payload*>(tile_memory + (sizeof(bits) * rows * threads))},
        n_(static_cast<unsigned>(n)),
        tiles_(static_cast<unsigned>(cuda::ceil_div(n, rows * threads))),
        rows_(rows) {}

  [[nodiscard]] __device__ unsigned tiles() const { return tiles_; }

  /// Moves the items by the digit in `byte`.
  __device__ __forceinline__ void run(unsigned pass, unsigned byte, const bits* keys,
                                      const Payload* payload, radix_arrays<bits, Payload> to) {
    if (is_clerk()) begin(pass, byte);
    __syncthreads();
    const digit_chain chain(job_.tile_states, pass);
    unsigned tile = shared_.ticket;
    load_keys(keys, tile);
    while (tile < tiles_) {
      // Counting comes first, so that later tiles can look back while this one ranks.
      count_in_warp();
      if constexpr (job_type::has_payload) load(payload_, payload, tile, Payload{});
      __syncthreads();
      const digit_run own = place_digits();
      unsigned before = 0;
      if (tile == 0) before = digit_start(byte);
      if (has_digit()) chain.publish(tile, before + own.count, tile == 0);
      __syncthreads();

      rank();
      if (has_digit()) {
        if (tile != 0) {
          before = chain.look_back(tile);
          chain.publish(tile, before + own.count, true);
        }
        shared_.offsets[threadIdx.x] = before - own.start;
      }
      if (is_clerk()) {
        shared_.ticket = atomicAdd(job_.counters->tickets + pass, 1);
        ++shared_.taken;
      }
      __syncthreads();
      const int size = size_of(tile);
      tile = shared_.ticket;
      load_keys(keys, tile);  // they arrive while the last tile is written
      write(to, size);
    }
    __syncthreads();
  }

 private:
  struct digit_run {
    unsigned start;
    unsigned count;
  };

  __device__ static bool has_digit() { return threadIdx.x < radix_digits; }
  /// The thread that draws tickets. It has no digit to look back for.
  __device__ static bool is_clerk() { return threadIdx.x == threads - 1; }

  [[nodiscard]] __device__ int size_of(unsigned tile) const {
    const auto whole = static_cast<unsigned>(rows_ * threads);
    return tile < tiles_ ? static_cast<int>(::min(whole, n_ - (tile * whole))) : 0;
  }

  [[nodiscard]] __device__ unsigned digit_of(bits key, unsigned shift) const {
    const auto flips = static_cast<unsigned>(job_.flips >> shift);
    return (static_cast<unsigned>(Order::of_raw(key) >> shift) ^ flips) % radix_digits;
  }

  template <std::invocable<int> F>
  __device__ __forceinline__ void for_each_row(const F& f) const {
#pragma unroll
    for (int row = 0; row < most_rows; ++row) {
      if (row != 0 && row % job_type::row_group == 0 && row >= rows_) break;
      f(row);
    }
  }

  /// Draws the first ticket, and waits for the pass before to end.
  __device__ void begin(unsigned pass, unsigned byte) const {
    shared_.ticket = atomicAdd(job_.counters->tickets + pass, 1);
    shared_.shift = byte * radix_bits;
    if (pass != 0) {
      const shared_word<unsigned> finished(job_.counters->finished_tiles[pass - 1]);
      finished.fetch_add(shared_.taken, cuda::std::memory_order_release);
      while (finished.load(cuda::std::memory_order_acquire) != tiles_) {
      }
    }
    shared_.taken = 0;
  }

  /// A warp takes consecutive items, a row of 32 at a time.
  template <class T>
  __device__ __forceinline__ void load(T (&to)[most_rows], const T* from, unsigned tile,
                                       const T& padding) const {
    const int size = size_of(tile);
    const int start = (warp_id() * rows_ * warp_threads) + lane_id();
    const T* own = from + (std::size_t{tile} * rows_ * threads) + start;
    if (size == most_rows * threads) {
#pragma unroll
      for (int row = 0; row < most_rows; ++row) to[row] = own[row * warp_threads];
      return;
    }
    const int room = ::min(size - start, rows_ * warp_threads);
#pragma unroll
    for (int row = 0; row < most_rows; ++row) {
      to[row] = row * warp_threads < room ? own[row * warp_threads] : padding;
    }
  }

  /// Padding has the last digit, and so is ranked after every item.
  __device__ __forceinline__ void load_keys(const bits* from, unsigned tile) {
    load(keys_, from, tile, static_cast<bits>(Order::last_raw() ^ job_.flips));
  }

  __device__ __forceinline__ void count_in_warp() const {
    unsigned* const counts = shared_.cursors[warp_id()];
    const unsigned shift = shared_.shift;
#pragma unroll
    for (int digit = 0; digit < radix_digits; digit += warp_threads) counts[digit + lane_id()] = 0;
    __syncwarp();
    for_each_row([&](int row) { atomicAdd(counts + digit_of(keys_[row], shift), 1); });
  }

  /// Turns the warps' counts into cursors, and gives the place in the tile of this thread's digit.
  [[nodiscard]] __device__ __forceinline__ digit_run place_digits() const {
    digit_run own{0, 0};
    if (has_digit()) {
#pragma unroll
      for (const auto& counts : shared_.cursors) own.count += counts[threadIdx.x];
    }
    radix_sweep_storage::block_scan(shared_.tile_scan).ExclusiveSum(own.count, own.start);
    if (has_digit()) {
      unsigned next = own.start;
#pragma unroll
      for (auto& cursors : shared_.cursors) next += cuda::std::exchange(cursors[threadIdx.x], next);
    }
    return own;
  }

  /// Where this thread's digit starts in the output.
  [[nodiscard]] __device__ unsigned digit_start(unsigned byte) const {
    unsigned start = has_digit() ? job_.counters->digits[byte][threadIdx.x] : 0;
    radix_sweep_storage::block_scan(shared_.input_scan).ExclusiveSum(start, start);
    return start;
  }

  /// Puts the tile in shared memory, in the order of its digits.
  __device__ __forceinline__ void rank() const {
    unsigned* const cursors = shared_.cursors[warp_id()];
    const unsigned shift = shared_.shift;
    const unsigned lanes_before = (1U << lane_id()) - 1;
    for_each_row([&](int row) {
      const unsigned digit = digit_of(keys_[row], shift);
      const unsigned peers = cub::MatchAny<radix_bits>(digit);
      const unsigned place = cursors[digit] + __popc(peers & lanes_before);
      __syncwarp();
      if (peers >> lane_id() == 1) cursors[digit] = place + 1;
      __syncwarp();
      ranked_.keys[place] = keys_[row];
      if constexpr (job_type::has_payload) ranked_.payload[place] = payload_[row];
    });
  }

  __device__ __forceinline__ void write(radix_arrays<bits, Payload> to, int size) const {
    const unsigned shift = shared_.shift;
    const auto put = [&](unsigned i) {
      const bits key = ranked_.keys[i];
      const unsigned place = shared_.offsets[digit_of(key, shift)] + i;
      to.keys[place] = key;
      if constexpr (job_type::has_payload) to.payload[place] = ranked_.payload[i];
    };
    if (size == rows_ * threads) {
      for_each_row([&](int row) { put((row * threads) + threadIdx.x); });
    } else {
#pragma unroll 1
      for (int i = static_cast<int>(threadIdx.x); i < size; i += threads) put(i);
    }
  }

  const job_type& job_;
  radix_sweep_storage& shared_;
  radix_arrays<bits, Payload> ranked_;
  unsigned n_;
  unsigned tiles_;
  int rows_;
  bits keys_[most_rows];
  Payload payload_[most_rows];
};

/// A bit for each byte in which some keys differ. Equal keys still have to reach the output.
template <std::unsigned_integral Bits>
__device__ unsigned varying_bytes(const radix_counters<Bits>& counters, index_t n) {
  unsigned counts[sizeof(Bits)];
#pragma unroll
  for (unsigned byte = 0; byte < sizeof(Bits); ++byte) {
    counts[byte] = counters.digits[byte][threadIdx.x % radix_digits];
  }
  unsigned varying = 0;
#pragma unroll
  for (unsigned byte = 0; byte < sizeof(Bits); ++byte) {
    if (__syncthreads_or(counts[byte] == n) == 0) varying |= 1U << byte;
  }
  return varying != 0 ? varying : 1;
}

template <class Order, class Payload>
__global__ void __launch_bounds__(radix_tuning::threads, 1)
    radix_sweep_kernel(radix_job<Order, Payload> job) {
  __shared__ radix_sweep_storage shared;
  extern __shared__ uint4 radix_tile_memory[];
  const index_t n = job.length.get();
  if (n <= job.longest_short_input) return;
  radix_pass<Order, Payload> block(job, shared, reinterpret_cast<std::byte*>(radix_tile_memory), n,
                                   job.rows(n));
  if (blockIdx.x >= block.tiles()) return;

  unsigned pass = 0;
#pragma unroll 1
  for (unsigned left = gpu::varying_bytes(*job.counters, n); left != 0; left &= left - 1, ++pass) {
    // The last pass must end in `sorted`.
    const bool to_sorted = __popc(left) % 2 == 1;
    const auto from = to_sorted ? job.spare : job.sorted;
    block.run(pass, __ffs(static_cast<int>(left)) - 1, pass == 0 ? job.keys : from.keys,
              pass == 0 ? job.payload : from.payload, to_sorted ? job.sorted : job.spare);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
