"""Times PyTorch and CuPy on the benchmark's rows that allocate their result, and prints both."""

import argparse
import importlib.util
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bench_results import read_rows

ITEMS = 1 << 28
WARM_UPS = 3
SAMPLES = 15


def median_microseconds(job: Callable[[], object], wait: Callable[[], object]) -> float:
    times = []
    for _ in range(WARM_UPS + SAMPLES):
        wait()
        start = time.perf_counter()
        job()
        wait()
        times.append(time.perf_counter() - start)
    return 1e6 * statistics.median(times[WARM_UPS:])


def require_right(values: Any, hits: Any, share: float) -> None:
    """As many rising positions as there are matches, each of them a match."""
    rising = bool((hits[1:] > hits[:-1]).all())
    matching = bool((values[hits] < share).all())
    if not (rising and matching and len(hits) == int((values < share).sum())):
        sys.exit("error: a peer's result is wrong")


def time_torch(share: float) -> float:
    import torch

    values = torch.rand(ITEMS, device="cuda")
    require_right(values, torch.nonzero(values < share).flatten(), share)
    return median_microseconds(lambda: torch.nonzero(values < share), torch.cuda.synchronize)


def time_cupy(share: float) -> float:
    import cupy

    values = cupy.random.default_rng(0).random(ITEMS, dtype=cupy.float32)
    require_right(values, cupy.flatnonzero(values < share), share)
    wait = cupy.cuda.Device().synchronize
    return median_microseconds(lambda: cupy.flatnonzero(values < share), wait)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the benchmark's results.json")
    rows = read_rows(parser.parse_args().results)

    print("\n| Job | Sluice | Peer | Its time | Ratio |\n| --- | --- | --- | --- | --- |")
    for percent in (1, 50):
        job = f"wall: 64-bit indices, to<buffer>, {percent}% kept"
        if job not in rows:
            sys.exit(f"error: the results lack the row '{job}'")
        ours = rows[job]["sluice"]
        for peer, measure in (("torch", time_torch), ("cupy", time_cupy)):
            if importlib.util.find_spec(peer) is None:
                print(f"| {job} | {ours:.1f} | {peer} | not installed | |")
                continue
            theirs = measure(percent / 100)
            print(f"| {job} | {ours:.1f} | {peer} | {theirs:.1f} | {theirs / ours:.2f} |")


if __name__ == "__main__":
    main()
