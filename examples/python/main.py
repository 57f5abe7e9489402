"""Find the values above a threshold from Python, in the arrays that the program already has.

Tries NumPy, and on a GPU whichever of PyTorch, CuPy and PyCUDA are installed.
"""

import argparse
import importlib.util
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from above import Above, SluiceError

SIZE = 1 << 20
THRESHOLD = 63 / 64  # a float32 too, so that the loop and the pipeline compare the same numbers
CANNOT_RUN_HERE = 77


class UnavailableError(Exception):
    """A library is installed, but has no GPU to run on."""


def loop_above(values: list[float]) -> list[int]:
    """The loop that the pipeline replaces."""
    return [i for i, value in enumerate(values) if value > THRESHOLD]


def require(holds: bool, what: str) -> None:
    if not holds:
        sys.exit(f"error: {what}")


def require_refusal(error: type[Exception], text: str, call: Callable[[], object]) -> None:
    try:
        call()
    except error as refusal:
        require(text in str(refusal), f"'{refusal}' does not say '{text}'")
    else:
        sys.exit(f"error: expected a {error.__name__} that says '{text}'")


def check(above: Callable[..., Any], values: Any, doubles: Any) -> int:
    """What every library must do with a vector of float32. Gives the number of hits."""
    require_refusal(TypeError, "float32", lambda: above(doubles, THRESHOLD))
    require_refusal(ValueError, "contiguous", lambda: above(values[::2], THRESHOLD))
    require_refusal(SluiceError, "capacity of 3", lambda: above(values, THRESHOLD, room=3))
    require(len(above(values[:0], THRESHOLD)) == 0, "an empty array has hits")
    hits = above(values, THRESHOLD).tolist()
    require(hits == loop_above(values.tolist()), "the pipeline and the loop differ")
    return len(hits)


def check_dlpack(library: Above, module: Any, values: Any, stream: int = 0, **place: str) -> None:
    """`module` is the array library, and `place` says where it makes the results."""
    out = module.zeros(SIZE, dtype=module.int64, **place)
    count = module.zeros(1, dtype=module.int64, **place)
    rows = values.reshape(-1, 64)
    for tensor in (values, values[:0], values.reshape(4, -1, 8), rows[:, 3:40]):
        library.dlpack(tensor, THRESHOLD, out, count, stream)
        expected = loop_above(tensor.flatten().tolist())
        require(out[: int(count[0])].tolist() == expected, "DLPack and the loop differ")

    def refuses(text: str, tensor: Any, hits: Any) -> None:
        require_refusal(
            SluiceError, text, lambda: library.dlpack(tensor, THRESHOLD, hits, count, stream)
        )

    refuses("must be float32, but it is int64", out, out)
    refuses("column stride must be 1", rows.T, out)
    refuses("capacity of 3", values, out[:3])


def try_numpy(library: Above) -> int:
    import numpy as np

    values = np.random.default_rng(0).random(SIZE, np.float32)
    rows = values.reshape(-1, 64)
    same = np.array_equal(library.numpy(rows, THRESHOLD), np.flatnonzero(rows > THRESHOLD))
    require(same, "the pipeline and numpy.flatnonzero differ")
    require_refusal(ValueError, "row-major", lambda: library.numpy(rows.T, THRESHOLD))
    check_dlpack(library, np, values)
    return check(library.numpy, values, values.astype(np.float64))


def try_torch(library: Above) -> int:
    import torch

    if not torch.cuda.is_available():
        raise UnavailableError
    torch.manual_seed(0)
    with torch.cuda.stream(torch.cuda.Stream()):
        values = torch.zeros(SIZE, device="cuda")
        library.torch(values, THRESHOLD)  # loading the kernels may wait, and hide a wrong stream
        # The values come after slow work, so any other stream would still see zeros.
        torch.rand(1 << 26, device="cuda").sort()
        hits = library.torch(values.uniform_(), THRESHOLD)
        expected = torch.nonzero(values > THRESHOLD).flatten()
        require(torch.equal(hits, expected), "the pipeline and torch.nonzero differ")
        on_cpu = library.torch(values.cpu(), THRESHOLD)
        require(torch.equal(on_cpu, expected.cpu()), "a CPU tensor gives other hits")
        check_dlpack(library, torch, values, torch.cuda.current_stream().cuda_stream, device="cuda")
        return check(library.torch, values, values.double())


def try_cupy(library: Above) -> int:
    import cupy

    if not cupy.is_available():
        raise UnavailableError
    with cupy.cuda.Stream(non_blocking=True):
        values = cupy.random.default_rng(0).random(SIZE, dtype=cupy.float32)
        hits = library.cupy(values, THRESHOLD)
        same = cupy.array_equal(hits, cupy.flatnonzero(values > THRESHOLD))
        require(bool(same), "the pipeline and cupy.flatnonzero differ")
        check_dlpack(library, cupy, values, cupy.cuda.get_current_stream().ptr)
        return check(library.cupy, values, values.astype(cupy.float64))


def try_pycuda(library: Above) -> int:
    import numpy as np
    import pycuda.autoprimaryctx  # noqa: F401 (shares the CUDA runtime's context)
    from pycuda import gpuarray

    values = np.random.default_rng(0).random(SIZE, np.float32)
    empty = gpuarray.empty(0, np.float32)
    require(library.pycuda(empty, THRESHOLD).size == 0, "an empty array has hits")
    hits = library.pycuda(gpuarray.to_gpu(values), THRESHOLD).get().tolist()
    require(hits == loop_above(values.tolist()), "the pipeline and the loop differ")
    return len(hits)


TRIALS = {"numpy": try_numpy, "torch": try_torch, "cupy": try_cupy, "pycuda": try_pycuda}


def why_not(name: str, library: Above) -> str | None:
    """Runs one trial. Gives the reason if it cannot run here."""
    if importlib.util.find_spec(name) is None:
        return "not installed"
    if name != "numpy" and not library.built_for_gpu:
        return "the library has the host back end"
    try:
        hits = TRIALS[name](library)
    except UnavailableError:
        return "no GPU"
    print(f"{name}: {hits} of {SIZE} values are above {THRESHOLD}")
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the path of libabove.so")
    parser.add_argument(
        "--require", nargs="+", default=[], choices=TRIALS, help="fail if these cannot run"
    )
    arguments = parser.parse_args()
    try:
        library = Above(arguments.library)
    except (OSError, AttributeError) as error:
        sys.exit(f"error: {error}")

    skipped = 0
    for name in TRIALS:
        if reason := why_not(name, library):
            require(name not in arguments.require, f"{name} cannot run: {reason}")
            print(f"{name}: skipped ({reason})")
            skipped += 1
    return CANNOT_RUN_HERE if skipped == len(TRIALS) else 0


if __name__ == "__main__":
    sys.exit(main())
