"""Calls the pipeline of above.cu on arrays of NumPy, PyTorch, CuPy or PyCUDA, with no copy.

`dlpack` takes any library's. Each of the others gives the flat positions of the values above a
threshold, as an int64 array of the caller's library. `room` limits the memory for them; by default
there is room for every position.
"""

import ctypes
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

DLPACK_CPU = 1
LEGACY_STREAM = 1  # in DLPack, 0 names no stream

capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class SluiceError(RuntimeError):
    """An exception of the C++ side."""


class Span(NamedTuple):
    """Consecutive items in host or device memory."""

    address: int
    size: int


def float32_span(interface: Mapping[str, Any]) -> Span:
    """The memory that an `__array_interface__` or a `__cuda_array_interface__` describes."""
    if interface["typestr"] != "<f4":
        raise TypeError(f"the values must be float32, not '{interface['typestr']}'")
    shape, strides = interface["shape"], interface.get("strides")
    size = math.prod(shape)
    if strides is not None and size > 0:
        for axis, (length, stride) in enumerate(zip(shape, strides, strict=True)):
            if length > 1 and stride != 4 * math.prod(shape[axis + 1 :]):
                raise ValueError("the values must be contiguous, in row-major order")
    address = interface["data"][0]
    if address % 4 != 0:
        raise ValueError("the values must be aligned to 4 bytes")
    return Span(address, size)


class Above:
    """The shared library that is built from above.cu."""

    def __init__(self, path: Path) -> None:
        library = ctypes.CDLL(str(path.resolve()))
        pointer, size = ctypes.c_void_p, ctypes.c_int64
        arguments: list[Any] = [pointer, size, ctypes.c_float, pointer, size, pointer]
        library.above_on_host.argtypes = arguments
        library.above_on_host.restype = ctypes.c_char_p
        library.above_on_device.argtypes = [*arguments, pointer]
        library.above_on_device.restype = ctypes.c_char_p
        library.above_dlpack.argtypes = [pointer, ctypes.c_float, pointer, pointer, pointer]
        library.above_dlpack.restype = ctypes.c_char_p
        library.built_for_gpu.restype = ctypes.c_bool
        self._library = library
        self.built_for_gpu: bool = library.built_for_gpu()

    def on_device(self, values: Span, threshold: float, out: Span, count: int, stream: int) -> None:
        """The call on raw device addresses. `count` is that of one int64. Waits for `stream`."""
        if not self.built_for_gpu:
            raise SluiceError("this library has the host back end; build it with the CUDA one")
        if error := self._library.above_on_device(*values, threshold, *out, count, stream):
            raise SluiceError(error.decode())

    def dlpack(self, values: Any, threshold: float, out: Any, count: Any, stream: int = 0) -> None:
        """Writes the positions to `out`, and their number to `count`, which are int64 vectors.

        On a GPU it runs on `stream`, after the work that each tensor's library has queued.
        """
        stream = stream or LEGACY_STREAM
        capsules = []  # each keeps its tensor's description alive
        for tensor in (values, out, count):
            on_cpu = tensor.__dlpack_device__()[0] == DLPACK_CPU
            if not on_cpu and not self.built_for_gpu:
                raise SluiceError("this library has the host back end; build it with the CUDA one")
            capsules.append(tensor.__dlpack__(stream=None if on_cpu else stream))
        first, *others = (capsule_pointer(capsule, b"dltensor") for capsule in capsules)
        if error := self._library.above_dlpack(first, threshold, *others, stream):
            raise SluiceError(error.decode())

    def numpy(self, array: Any, threshold: float, room: int | None = None) -> Any:
        """Runs on the CPU's threads."""
        import numpy as np

        values = float32_span(array.__array_interface__)
        out = np.empty(values.size if room is None else room, np.int64)
        count = ctypes.c_int64()
        if error := self._library.above_on_host(
            *values, threshold, out.ctypes.data, out.size, ctypes.byref(count)
        ):
            raise SluiceError(error.decode())
        return out[: count.value]

    def torch(self, tensor: Any, threshold: float, room: int | None = None) -> Any:
        """Runs on the tensor's device, on PyTorch's current stream."""
        import torch

        if tensor.dtype != torch.float32:
            raise TypeError(f"the values must be float32, not {tensor.dtype}")
        if not tensor.is_cuda:
            return torch.from_numpy(self.numpy(tensor.detach().numpy(), threshold, room))
        # [begin torch]
        values = float32_span(tensor.detach().__cuda_array_interface__)
        out = tensor.new_empty(values.size if room is None else room, dtype=torch.int64)
        count = out.new_empty(1)
        with torch.cuda.device(tensor.device):
            stream = torch.cuda.current_stream().cuda_stream
            hits = Span(out.data_ptr(), out.numel())
            self.on_device(values, threshold, hits, count.data_ptr(), stream)
        return out[: count.item()]
        # [end torch]

    def cupy(self, array: Any, threshold: float, room: int | None = None) -> Any:
        """Runs on the array's device, on CuPy's current stream."""
        import cupy

        with array.device:
            values = float32_span(array.__cuda_array_interface__)
            out = cupy.empty(values.size if room is None else room, cupy.int64)
            count = cupy.empty(1, cupy.int64)
            stream = cupy.cuda.get_current_stream().ptr
            self.on_device(values, threshold, Span(out.data.ptr, out.size), count.data.ptr, stream)
            return out[: count.item()]

    def pycuda(self, array: Any, threshold: float, room: int | None = None, stream: int = 0) -> Any:
        """Runs in the current context. PyCUDA has no current stream: give one's `handle`."""
        from pycuda import gpuarray

        values = float32_span(array.__cuda_array_interface__)
        out = gpuarray.empty(values.size if room is None else room, "int64")
        count = gpuarray.empty(1, "int64")
        hits = Span(int(out.gpudata or 0), out.size)
        self.on_device(values, threshold, hits, int(count.gpudata), stream)
        # An empty array has no memory, and PyCUDA cannot slice it.
        return out[: int(count.get()[0])] if out.size else out
