// The CUDA back end's calls to the runtime.
#if !defined(SLUICE_BACKEND_HOST)

#include <cuda_runtime_api.h>

#include <cstdint>
#include <sluice/base/errors.hpp>
#include <string>

#include "driver_cuda.hpp"
#include "platform.hpp"

namespace sluice::detail::inline SLUICE_LIB::platform {
namespace {

/// The pool keeps up to this share of the device's memory for reuse.
constexpr std::uint64_t pool_share = 8;

/// A failed call in a destructor must not show up as the next caller's error.
void ignore(cudaError_t status) noexcept {
  if (status != cudaSuccess) forget_last_error();
}

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "cudaDeviceGetAttribute");
  return value;
}

void check_allocation(cudaError_t status, std::size_t bytes) {
  if (status == cudaSuccess) return;
  check(status, ("allocating " + std::to_string(bytes) + " bytes").c_str());
}

}  // namespace

void check(int status, const char* call) {
  const auto error = static_cast<cudaError_t>(status);
  if (error == cudaSuccess) return;
  forget_last_error();
  const std::string cause = std::string(cudaGetErrorName(error)) + ": " + cudaGetErrorString(error);
  if (error == cudaErrorNoDevice || error == cudaErrorInsufficientDriver ||
      error == cudaErrorStubLibrary || error == cudaErrorDevicesUnavailable) {
    throw cuda_error("there is no usable device (" + cause +
                     "); to run on the CPU, build with -DSLUICE_BACKEND=host");
  }
  if (error == cudaErrorStreamCaptureImplicit) {
    throw cuda_error(
        "the legacy default stream cannot be used while a graph is captured from a blocking "
        "stream, such as that of a context(); run this work with on(stream) or on(ctx), or "
        "capture on a context that borrows a cudaStreamNonBlocking stream");
  }
  throw cuda_error(std::string(call) + " failed (" + cause + ")");
}

void forget_last_error() noexcept { (void)cudaGetLastError(); }

int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "cudaGetDevice");
  return device;
}

int multiprocessors(int device) { return attribute(cudaDevAttrMultiProcessorCount, device); }

bool shares_managed_memory(int device) {
  return attribute(cudaDevAttrConcurrentManagedAccess, device) != 0;
}

std::uint64_t cuda_context_id() {
  if (const auto id = bound_context_id()) return *id;
  const capture_guard relaxed;
  check(cudaFree(nullptr), "starting the device");  // frees nothing, but binds a context
  if (const auto id = bound_context_id()) return *id;
  throw cuda_error("cuCtxGetId failed; Sluice needs a driver for CUDA 12 or later");
}

std::uint64_t allocation_id(void* block) {
  // Unlike cuPointerGetAttribute, this one takes an address that is not allocated.
  static auto* const get = driver_call<decltype(cuPointerGetAttributes)>("cuPointerGetAttributes");
  CUpointer_attribute which = CU_POINTER_ATTRIBUTE_BUFFER_ID;
  std::uint64_t id = 0;
  void* answer = &id;
  if (get != nullptr) (void)get(1, &which, &answer, reinterpret_cast<CUdeviceptr>(block));
  return id;
}

void* allocate(std::size_t bytes) {
  const capture_guard relaxed;
  void* block = nullptr;
  check_allocation(cudaMalloc(&block, bytes), bytes);
  return block;
}

void release(void* block) noexcept {
  const capture_guard relaxed;
  ignore(cudaFree(block));
}

pool_t create_pool(int device) {
  if (attribute(cudaDevAttrMemoryPoolsSupported, device) == 0) return nullptr;
  const capture_guard relaxed;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "cudaMemPoolCreate");

  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
  std::uint64_t kept = total / pool_share;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept),
        "cudaMemPoolSetAttribute");

  // Otherwise one stream could be made to wait for another, to reuse its memory.
  int allowed = 0;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowInternalDependencies, &allowed),
        "cudaMemPoolSetAttribute");
  return pool;
}

void* pool_allocate(pool_t pool, std::size_t bytes, stream_t stream) {
  const capture_guard relaxed;
  void* block = nullptr;
  check_allocation(cudaMallocFromPoolAsync(&block, bytes, pool, stream), bytes);
  return block;
}

void pool_release(void* block, stream_t stream) noexcept {
  const capture_guard relaxed;
  ignore(cudaFreeAsync(block, stream));
}

void* allocate_pinned(std::size_t bytes) {
  const capture_guard relaxed;
  void* block = nullptr;
  check_allocation(cudaHostAlloc(&block, bytes, cudaHostAllocPortable | cudaHostAllocMapped),
                   bytes);
  return block;
}

stream_t create_stream(bool blocking) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, blocking ? cudaStreamDefault : cudaStreamNonBlocking),
        "cudaStreamCreateWithFlags");
  return stream;
}

void destroy_stream(stream_t stream) noexcept { ignore(cudaStreamDestroy(stream)); }

stream_t default_stream_handle(default_stream mode) {
  return mode == default_stream::legacy ? cudaStreamLegacy : cudaStreamPerThread;
}

int stream_device(stream_t stream) {
  int device = current_device();
  if (!is_capturing(stream)) check(cudaStreamGetDevice(stream, &device), "cudaStreamGetDevice");
  return device;
}

bool is_capturing(stream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &status), "cudaStreamIsCapturing");
  return status != cudaStreamCaptureStatusNone;
}

void sync(stream_t stream) {
  const capture_guard relaxed;
  check(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
}

void drain(stream_t stream) noexcept {
  const capture_guard relaxed;
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusActive;
  const cudaError_t asked = cudaStreamIsCapturing(stream, &status);
  const bool can_sync = asked == cudaSuccess && status == cudaStreamCaptureStatusNone;
  ignore(can_sync ? cudaStreamSynchronize(stream) : asked);
}

void copy(void* to, const void* from, std::size_t bytes, stream_t stream) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "cudaMemcpyAsync");
}

void zero(void* to, std::size_t bytes, stream_t stream) {
  check(cudaMemsetAsync(to, 0, bytes, stream), "cudaMemsetAsync");
}

void copy_and_sync(void* to, const void* from, std::size_t bytes, stream_t stream) {
  const capture_guard own_only(ignored_captures::of_other_threads);
  copy(to, from, bytes, stream);
  check(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
}

event_t create_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "cudaEventCreateWithFlags");
  return event;
}

void destroy_event(event_t event) noexcept { ignore(cudaEventDestroy(event)); }

void record(event_t event, stream_t stream) {
  check(cudaEventRecord(event, stream), "cudaEventRecord");
}

void sync(event_t event) {
  const capture_guard relaxed;
  check(cudaEventSynchronize(event), "cudaEventSynchronize");
}

void drain(event_t event) noexcept {
  const capture_guard relaxed;
  ignore(cudaEventSynchronize(event));
}

// Capturing a launch loads its kernel. That reaches CUB's kernels too, which we cannot name.
stream_t begin_preload() {
  auto* const stream = create_stream(false);
  const cudaError_t status = cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  if (status != cudaSuccess) destroy_stream(stream);
  check(status, "cudaStreamBeginCapture");
  return stream;
}

void end_preload(stream_t stream) noexcept {
  cudaGraph_t graph = nullptr;
  ignore(cudaStreamEndCapture(stream, &graph));
  if (graph != nullptr) ignore(cudaGraphDestroy(graph));
  destroy_stream(stream);
}

}  // namespace sluice::detail::inline SLUICE_LIB::platform

#endif
