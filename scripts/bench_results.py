"""Reads the results.json that tests/bench/run writes."""

import json
import sys
from pathlib import Path

Rows = dict[str, dict[str, float]]


def read_rows(path: Path) -> Rows:
    """Each row's microseconds by column: "sluice", "cub", "limit" and so on."""
    try:
        runs = json.loads(path.read_text())["benchmarks"]
    except (OSError, ValueError, KeyError) as error:
        sys.exit(f"error: {path} is not the benchmark's output: {error}")
    return {run["name"].split("/iterations:")[0]: run for run in runs if "sluice" in run}
