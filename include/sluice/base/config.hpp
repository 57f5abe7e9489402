// What the rest of the library needs to know about the compiler and the back end.
#pragma once

#if __cplusplus < 202002L
#error "Sluice needs C++20: pass -std=c++20, or link the CMake target sluice::sluice."
#define SLUICE_DETAIL_UNSUPPORTED
#endif

#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1209
#error "Sluice needs nvcc 12.9 or later: earlier ones reject or miscompile parts of it."
#define SLUICE_DETAIL_UNSUPPORTED
#endif

#include <cstdint>

/// Marks a lambda or a function for both processors.
#if defined(__CUDACC__)
#define SLUICE_FN __host__ __device__
#else
#define SLUICE_FN
#endif

// Whether this translation unit can launch kernels.
#if defined(__CUDACC__) && !defined(SLUICE_BACKEND_HOST)
#define SLUICE_DETAIL_KERNELS 1
#else
#define SLUICE_DETAIL_KERNELS 0
#endif

// Stands before a SLUICE_FN template that may call host-only code when it runs on the host.
#if defined(__NVCC__)
#define SLUICE_DETAIL_MAY_CALL_HOST _Pragma("nv_exec_check_disable")
#else
#define SLUICE_DETAIL_MAY_CALL_HOST
#endif

// Stands before a loop that is seldom run, and would bloat every kernel if it were unrolled.
#if defined(__CUDA_ARCH__)
#define SLUICE_DETAIL_KEEP_ROLLED _Pragma("unroll 1")
#else
#define SLUICE_DETAIL_KEEP_ROLLED
#endif

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#define SLUICE_DETAIL_STREAM_MODE per_thread
#else
#define SLUICE_DETAIL_STREAM_MODE legacy
#endif

#define SLUICE_DETAIL_PASTE(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...) \
  cuda_##a##_##b##c##d##e##f##g##h##i##j##k##l##m##n##o##p
#define SLUICE_DETAIL_JOIN(...) SLUICE_DETAIL_PASTE(__VA_ARGS__, , , , , , , , , , , , , , , )

// Two inline namespaces keep the linker from mixing up code that was built differently.
// SLUICE_LIB holds what launches no kernel, so that .cpp and .cu files can share those types.
// SLUICE_ABI holds the rest, and also names the architectures and the default-stream mode.
#if defined(SLUICE_BACKEND_HOST)
#define SLUICE_LIB host_lib
#define SLUICE_ABI host_omp
#elif defined(__CUDA_ARCH_LIST__)
#define SLUICE_LIB cuda_lib
#define SLUICE_ABI SLUICE_DETAIL_JOIN(SLUICE_DETAIL_STREAM_MODE, __CUDA_ARCH_LIST__)
#else
#define SLUICE_LIB cuda_lib
#define SLUICE_ABI SLUICE_DETAIL_JOIN(SLUICE_DETAIL_STREAM_MODE, any)
#endif

struct CUstream_st;  // NOLINT(readability-identifier-naming): CUDA's name

namespace sluice {

/// The type of every origin, coordinate, count and length.
using index_t = std::int64_t;

/// `cudaStream_t`. The host back end accepts any value and ignores it.
using stream_t = CUstream_st*;

namespace detail {

enum class default_stream : std::uint8_t { legacy, per_thread };

}  // namespace detail
}  // namespace sluice
