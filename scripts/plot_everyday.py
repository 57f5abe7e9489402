"""Draws each everyday job's speed over its fastest peer's, as an SVG on standard output."""

import argparse
import html
import math
import statistics
import sys
from pathlib import Path

from plot_speed import text
from report_everyday import Job, read_jobs

WIDTH, HEIGHT = 760, 260
TOP, LEFT = 36, 60
WINS, LOSES = "#0072b2", "#d55e00"


def draw(jobs: list[Job]) -> list[str]:
    """A bar for each job, from 1 to its ratio, on a scale of powers of 2."""
    low = min(-1, math.floor(math.log2(jobs[0].ratio)))
    high = max(1, math.ceil(math.log2(jobs[-1].ratio)))

    def y(ratio: float) -> float:
        return HEIGHT * (high - math.log2(ratio)) / (high - low)

    parts = [f'<g transform="rotate(-90)">{text(-HEIGHT / 2, -44, "x the fastest peer")}</g>']
    for tick in (2.0**power for power in range(low, high + 1)):
        parts.append(f'<path d="M0 {y(tick):.0f}h{WIDTH}" stroke="#ddd"/>')
        parts.append(text(-6, y(tick) + 4, f"{tick:g}", "end"))
    step = WIDTH / len(jobs)
    for number, job in enumerate(jobs):
        parts.append(
            f'<path d="M{(number + 0.5) * step:.1f} {y(1):.1f}V{y(job.ratio):.1f}" '
            f'stroke="{LOSES if job.loses else WINS}" stroke-width="{0.7 * step:.1f}">'
            f"<title>{html.escape(job.name)}: {job.ratio:.2f}</title></path>"
        )
    return [*parts, text(WIDTH / 2, HEIGHT + 20, "jobs, worst first; those that lose are orange")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "results", type=Path, nargs="+", help="everyday.json files; the first gives Sluice's times"
    )
    _, jobs, failures = read_jobs(parser.parse_args().results)
    if failures or not jobs:
        sys.exit("\n".join(f"error: {failure}" for failure in failures or ["there are no jobs"]))

    mean = statistics.geometric_mean(job.ratio for job in jobs)
    size = f'width="{LEFT + WIDTH + 24}" height="{TOP + HEIGHT + 32}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<g transform="translate({LEFT} {TOP})">',
        text(WIDTH / 2, -14, f"{len(jobs)} everyday jobs: geometric mean {mean:.2f}x"),
        *draw(jobs),
    ]
    print("\n".join([*parts, "</g>", "</svg>"]))


if __name__ == "__main__":
    main()
