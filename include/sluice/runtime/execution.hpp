// One execution of one pipeline: its stream, scratch, faults and overlap checks.
#pragma once

#include <array>
#include <memory>
#include <memory_resource>
#include <sluice/base/extent.hpp>
#include <sluice/base/memory_space.hpp>
#include <sluice/base/value_types.hpp>
#include <sluice/runtime/capture_guard.hpp>
#include <sluice/runtime/context.hpp>
#include <sluice/runtime/device_cell.hpp>
#include <sluice/runtime/fault.hpp>
#include <sluice/runtime/region.hpp>
#include <string>
#include <vector>

namespace sluice::detail::inline SLUICE_LIB {

/// What `on(...)` said.
struct placement {
  context_state* ctx = nullptr;
  stream_t stream = nullptr;
};

/// How a pipeline reads a source, which matters if that is also a destination.
enum class source_use : std::uint8_t {
  streamed,  ///< In any order, so it must be copied.
  in_place,  ///< Position i is read before it is written, and for no other position.
  table,     ///< For look-ups. It may be a destination only if it is streamed too.
};

/// The bytes at a context's `grid_state`. Kernels leave them fit for the next launch.
inline constexpr std::size_t grid_state_bytes = 194 * std::size_t{1024};

/// The bytes of host memory to which kernels can write a result.
inline constexpr std::size_t pinned_result_bytes = 256;
inline constexpr std::size_t pinned_result_alignment = 64;

/// A word of host memory, and the number that the last kernel writes there when its work is
/// done. The host learns that a little sooner than it would from an event.
struct finish_signal {
  std::uint64_t* word = nullptr;
  std::uint64_t serial = 0;
};

/// A pipeline is lowered twice by the same code. The first pass only plans: it checks all that the
/// host can see, and adds up the scratch. Primitives launch nothing in it, and scratch pointers
/// must not be followed. The second pass is live, or only preloads the kernels.
class execution {
 public:
  execution(const placement& where, memory_space memory, bool synchronizes,
            bool reads_scalars = false);
  execution(const execution&) = delete;
  execution& operator=(const execution&) = delete;
  ~execution();

  // The passes.

  /// Ends the plan, and gets its scratch.
  void begin_launch(const char* terminal);
  /// Ends the plan, and gets its scratch. Later launches are loaded and thrown away.
  void preload_kernels();
  /// Ends the plan, gets its scratch, and leaves the launch to each run of the recording. For the
  /// host back end, which has no graphs.
  void record(std::function<void()> launch);
  /// Ends the second pass.
  void finish();

  [[nodiscard]] bool planning() const { return pass_ == pass::plan; }
  [[nodiscard]] bool preloading() const { return pass_ == pass::preload; }
  [[nodiscard]] bool is_live() const { return pass_ == pass::live; }
  [[nodiscard]] bool capturing() const { return capturing_; }
  /// Whether this is inside `record` of its context.
  [[nodiscard]] bool is_recorded() const;

  // The machine.

  [[nodiscard]] stream_t stream() const { return stream_; }
  [[nodiscard]] bool prefers_cub() const { return prefers_cub_; }
  [[nodiscard]] bool treats_inputs_as_long() const { return treats_inputs_as_long_; }
  [[nodiscard]] int multiprocessors() const;

  /// Throws a `cuda_error` unless the `cudaError_t` is success.
  static void check(int status, const char* call);

  // Memory.

  /// Uninitialised memory in the data's memory space, until the execution ends.
  template <class T>
  [[nodiscard]] T* temporary(index_t items) {
    static_assert(plain_data<T>,
                  "sluice: a stage that stores needs items with a trivial destructor; work on "
                  "indices() instead, and gather(...) the items at the end.");
    return static_cast<T*>(temporary_bytes(items, sizeof(T), alignof(T)));
  }

  /// Temporaries that are taken while this lives end with it, and later ones reuse their memory.
  class scratch_scope {
   public:
    explicit scratch_scope(execution& exec)
        : exec_(&exec), demand_(exec.demand_), blocks_(exec.borrowed_.size()) {}
    scratch_scope(const scratch_scope&) = delete;
    scratch_scope& operator=(const scratch_scope&) = delete;
    ~scratch_scope() {
      exec_->demand_ = demand_;
      exec_->give_back_after(blocks_);
    }

   private:
    execution* exec_;
    std::size_t demand_;
    std::size_t blocks_;
  };

  /// The counters through which a kernel's blocks talk: as the last kernel left them, or
  /// `bytes` of zeros.
  [[nodiscard]] void* grid_state(std::size_t bytes);
  /// Whether that outlasts the call, and so costs no memset.
  [[nodiscard]] bool keeps_grid_state() const { return ctx_ != nullptr || has_workspace(); }

  /// `pinned_result_bytes` that the device can write, and the host can read after a wait.
  [[nodiscard]] void* pinned_result() const { return pinned_result_; }

  /// Keeps `object` until the execution ends.
  void keep(std::shared_ptr<const void> object) { kept_.push_back(std::move(object)); }

  /// In stream order; either end may be host memory. They do nothing in the plan.
  void copy_bytes(void* to, const void* from, std::size_t bytes);
  void zero_bytes(void* to, std::size_t bytes);

  // Waiting and faults.

  [[nodiscard]] error_reporter reporter(const error_info& what) const {
    return {claimed_, record_, what};
  }

  /// Waits for the stream and throws the first fault. Only a live pass waits.
  void wait();

  /// For the last launch, which must send the signal unless its word is null.
  [[nodiscard]] finish_signal promise_signal();

  /// What a plan takes a length that it cannot read to be: 0, or its bound when explaining.
  [[nodiscard]] index_t assumed_length(index_t bound) const {
    return explaining_ && bound != unbounded ? bound : 0;
  }

  /// Waits for a stored length and reads it. Unless the pass is live, it is assumed.
  [[nodiscard]] index_t read_length(const extent& length);

  // Aliasing. A terminal declares its writes before it opens the pipeline.

  void will_write(const region& bytes, const char* op);
  void will_write(device_cell& cell, const char* op);
  /// Gives the place to write a scalar. If an expression may read it meanwhile, that is a copy,
  /// which `finish` copies back.
  [[nodiscard]] void* open_scalar(device_cell& cell, std::size_t alignment, const char* op);
  void will_read(const device_cell& cell, const char* op) const;

  /// Whether `bytes` are a destination, so that the pipeline must read a copy of them. Throws a
  /// `size_error` for any overlap but a source that is exactly a destination.
  [[nodiscard]] bool must_copy(const region& bytes, source_use use);
  [[nodiscard]] bool is_written(const device_cell& cell) const;

  // For explain().

  void start_explaining() { explaining_ = true; }
  [[nodiscard]] bool explaining() const { return explaining_; }

  /// A source, stage or terminal that the next call will run.
  void note_part(const char* name) {
    if (explaining_) add_part(name);
  }
  void note_call(const char* name) {
    if (explaining_) add_call(name);
  }
  [[nodiscard]] std::string notes() const;

 private:
  enum class pass : std::uint8_t { plan, preload, live };

  struct block {
    void* data;
    std::size_t bytes;
  };

  struct write {
    region bytes;
    const char* op;
    bool is_source;
  };

  struct deferred_write {
    device_cell* cell;
    const void* value;
  };

  void* temporary_bytes(index_t items, std::size_t item_bytes, std::size_t alignment);
  void* borrow(std::size_t bytes);
  /// A call that waits can hand its memory to the next, with no allocation and no memset.
  [[nodiscard]] bool has_workspace() const { return synchronizes_ && !on_host_; }
  std::byte* workspace();
  void give_back_after(std::size_t blocks) noexcept;
  void leave_plan(pass next);
  void add_part(const char* name);
  void add_call(const char* name);

  context_state* ctx_;
  stream_t stream_;
  bool on_host_;
  bool synchronizes_;
  bool reads_scalars_;
  capture_guard relaxed_;  // a result container may allocate and synchronize too
  bool prefers_cub_ = false;
  bool treats_inputs_as_long_ = false;
  bool capturing_ = false;
  bool is_finished_ = false;

  bool explaining_ = false;
  pass pass_ = pass::plan;
  device_state* device_ = nullptr;

  const std::shared_ptr<fault_log>* log_ = nullptr;
  int* claimed_ = nullptr;
  fault_record* record_ = nullptr;
  void* pinned_result_ = nullptr;
  std::uint64_t promised_serial_ = 0;

  // A host pipeline keeps its faults and its result to itself.
  int own_claimed_ = 0;
  fault_record own_record_{};
  alignas(pinned_result_alignment) std::array<std::byte, pinned_result_bytes> own_result_;

  std::byte* workspace_ = nullptr;
  std::byte* arena_ = nullptr;
  std::size_t arena_bytes_ = 0;
  std::size_t demand_ = 0;
  std::size_t peak_demand_ = 0;

  // These lists start on the stack, so that a warm run allocates nothing on the host either.
  std::array<std::byte, 2048> list_space_;
  std::pmr::monotonic_buffer_resource lists_{list_space_.data(), list_space_.size()};
  std::pmr::vector<block> borrowed_{&lists_};
  std::pmr::vector<write> writes_{&lists_};
  std::pmr::vector<device_cell*> written_cells_{&lists_};
  std::pmr::vector<deferred_write> deferred_writes_{&lists_};
  std::vector<std::shared_ptr<const void>> kept_;

  std::string fused_parts_;
  std::string calls_;
};

/// `Synchronizes` says whether the terminal waits, and so whether stages may read a length midway.
/// Unless `Placed`, there is no context to ask for `lowering::cub`, so that route is not compiled.
template <memory_space Space, bool Synchronizes, bool Placed = true>
class execution_on : public execution {
 public:
  static constexpr memory_space memory = Space;
  static constexpr bool synchronizes = Synchronizes;
  static constexpr bool is_placed = Placed;

  explicit execution_on(const placement& where, bool reads_scalars = false)
      : execution(where, Space, Synchronizes, reads_scalars) {}
};

template <class R>
concept any_execution = std::derived_from<R, execution>;

#if defined(SLUICE_BACKEND_HOST)
template <class R>
concept cpu_execution = any_execution<R>;
#else
template <class R>
concept cpu_execution = any_execution<R> && R::memory == memory_space::host;
#endif

template <class R>
concept gpu_execution = any_execution<R> && !cpu_execution<R>;

}  // namespace sluice::detail::inline SLUICE_LIB
