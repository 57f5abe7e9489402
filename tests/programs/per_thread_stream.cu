// With CUDA_API_PER_THREAD_DEFAULT_STREAM, work with no stream goes to the thread's own. The build
// defines that macro, since nvcc reads CUDA's headers before this file.
#include <cstdio>
#include <sluice/sluice.hpp>
#include <vector>

#if !defined(SLUICE_BACKEND_HOST)
#include "support/streams.cuh"
#endif

namespace {

using namespace sluice;

int status = 0;

void expect(bool holds, const char* what) {
  if (holds) return;
  std::printf("failed: %s\n", what);
  status = 1;
}

void check_streams() {
  context ctx(stream_t{});
  const thrust::device_vector<int> values(std::vector<int>{1, 0, 1, 1});
  scalar<int> length;
  const auto work = [&] {
    length.set(4);
    expect((counted(values, length) | nonzero() | count()) == 3, "count with no stream");
    expect((values | on(ctx) | nonzero() | count()) == 3, "count on a context of the null stream");
    expect(length.get() == 4, "get");
    sluice::sync(nullptr);
  };
  work();

#if !defined(SLUICE_BACKEND_HOST)
  expect(ctx.stream() == cudaStreamPerThread, "the null stream is the thread's own");
  {
    // The legacy stream would wait for this one.
    const test::owned_stream blocking(cudaStreamDefault);
    const test::gate held(blocking.get());
    work();
    expect(held.is_closed(), "nothing uses the legacy stream");
  }

  const test::owned_stream stream;
  thrust::device_vector<int> first(4);
  thrust::device_vector<int> second(4);
  test::produce_slowly(stream.get(), first.data().get(), values.data().get(), 4);
  expect((first | on(stream.get()) | nonzero() | count()) == 3, "order on a non-blocking stream");
  test::produce_slowly(cudaStreamPerThread, second.data().get(), values.data().get(), 4);
  expect((second | nonzero() | count()) == 3, "order on the thread's own stream");
#endif
}

}  // namespace

int main() {
  try {
    const context probe;
  } catch (const cuda_error&) {
    return 77;
  }
  check_streams();
  return status;
}
