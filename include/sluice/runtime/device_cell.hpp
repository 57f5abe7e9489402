// The untyped insides of buffer and scalar.
#pragma once

#include <atomic>
#include <memory>
#include <sluice/base/config.hpp>

struct CUevent_st;  // NOLINT(readability-identifier-naming): CUDA's name

namespace sluice::detail::inline SLUICE_LIB {

class device_state;
class fault_log;

/// Device memory for one value, which remembers the last pipeline that wrote it. Destroying it
/// waits for that pipeline, and calls `cudaFree`.
class device_cell : public std::enable_shared_from_this<device_cell> {
 public:
  explicit device_cell(std::size_t bytes, std::size_t alignment = 1);
  device_cell(const device_cell&) = delete;
  device_cell& operator=(const device_cell&) = delete;
  ~device_cell();

  [[nodiscard]] void* data() const { return data_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] device_state& owner() const { return *owner_; }

  /// Expires when the cell is destroyed.
  [[nodiscard]] std::weak_ptr<const void> lifetime() const { return lifetime_; }

  /// Throws if the device was reset after the cell was made.
  void require_alive() const;

  /// Remembers where the writer's faults go, and whether it was only captured in a graph.
  void written_under(const std::shared_ptr<fault_log>& faults, bool captured);

  /// Remembers that the write is the last thing in `stream`, and the serial number of its
  /// finish signal, or 0 if it sends none.
  void written_on(stream_t stream, std::uint64_t serial);

  /// Callables may now write the value unannounced, so reading must follow the default stream.
  void expose() { exposed_ = true; }

  /// Placeholder expressions may now read the value unannounced.
  void use_as_operand();
  [[nodiscard]] bool is_operand() const { return is_operand_.load(std::memory_order_relaxed); }

  /// Waits for the last write, and throws its faults.
  void await_write() const;

  /// Copies the value out after the last write, or after what `default_stream` holds if exposed.
  void load(void* value, stream_t default_stream) const;

  /// Copies the value out, with no wait for other work.
  void load_now(void* value) const;

  /// Copies the value in, after the last write and what `default_stream` holds. Waits.
  void store(const void* value, stream_t default_stream);

  /// Copies the value in, with no wait for other work.
  void store_now(const void* value);

 private:
  void require_waitable(const char* op) const;

  std::size_t bytes_;
  device_state* owner_;
  std::unique_ptr<CUevent_st, void (*)(CUevent_st*)> last_write_;
  void* block_;
  void* data_;  // in block_
  std::shared_ptr<fault_log> faults_;
  std::shared_ptr<const void> lifetime_ = std::make_shared<char>();
  std::uint64_t awaited_serial_ = 0;  // in faults_
  bool captured_ = false;
  bool exposed_ = false;
  std::atomic<bool> is_operand_ = false;  // threads may share a const scalar
};

/// A buffer's memory and length.
class buffer_state {
 public:
  /// Takes plain device memory. The length is 0.
  buffer_state(index_t capacity, std::size_t item_bytes, std::size_t alignment);

  /// Takes pool memory in the order of `stream`, which is far quicker. The caller sets the length.
  buffer_state(index_t capacity, std::size_t item_bytes, std::size_t alignment, stream_t stream);

  buffer_state(const buffer_state&) = delete;
  buffer_state& operator=(const buffer_state&) = delete;
  ~buffer_state();

  [[nodiscard]] void* data() const { return data_; }
  [[nodiscard]] index_t capacity() const { return capacity_; }
  [[nodiscard]] device_cell& length() { return *length_; }

  /// A copy of the length in host memory, which kernels keep, so that `size()` needs no transfer.
  [[nodiscard]] index_t* host_length() const { return host_length_.get(); }

  void clear(stream_t default_stream);

  /// Copies one item to host memory, with no wait for other work.
  void download(void* item, index_t position, std::size_t item_bytes) const;

  /// Fills a new buffer to its capacity from host memory.
  void upload(const void* items, std::size_t item_bytes);

 private:
  index_t capacity_;
  std::unique_ptr<device_cell> length_;
  std::shared_ptr<index_t> host_length_;
  void* block_ = nullptr;
  void* data_ = nullptr;  // in block_
  bool pooled_;
};

/// Inside `record`, swapping a buffer that its pipelines name makes that fail.
void note_swap(buffer_state* swapped) noexcept;

}  // namespace sluice::detail::inline SLUICE_LIB
