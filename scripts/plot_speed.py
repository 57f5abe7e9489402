"""Draws time against share kept, and against length, as an SVG on standard output."""

import argparse
import math
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from bench_results import Rows, read_rows

WIDTH, HEIGHT = 340, 220
TOP, LEFT, GAP = 62, 60, 80
SERIES = (
    ("cub", "best CUB call", 'stroke="#d55e00"'),
    ("sluice", "Sluice", 'stroke="#0072b2"'),
    ("limit", "copy limit", 'stroke="#777" stroke-dasharray="5 4"'),
)


@dataclass(frozen=True)
class Panel:
    title: str
    rows: str  # a pattern whose group is the row's x
    x_title: str
    x_ticks: dict[int, str]
    y_ticks: tuple[int, ...]
    is_log: bool

    def x(self, value: float) -> float:
        low, high = min(self.x_ticks), max(self.x_ticks)
        return WIDTH * (value - low) / (high - low)

    def y(self, value: float) -> float:
        low, high = self.y_ticks[0], self.y_ticks[-1]
        if self.is_log:
            return HEIGHT * (1 - math.log(value / low) / math.log(high / low))
        return HEIGHT * (1 - (value - low) / (high - low))


PANELS = (
    Panel(
        title="Ordered indices of 2²⁸ floats",
        rows=r"sweep indices: share (\d+)%",
        x_title="share kept",
        x_ticks={share: f"{share}%" for share in range(0, 101, 25)},
        y_ticks=(0, 200, 400, 600, 800),
        is_log=False,
    ),
    Panel(
        title="The same with 10% kept, by length",
        rows=r"sweep indices: length 2\^(\d+)",
        x_title="floats",
        x_ticks={10: "2¹⁰", 15: "2¹⁵", 20: "2²⁰", 25: "2²⁵", 31: "2³¹"},
        y_ticks=(1, 10, 100, 1000, 10000),
        is_log=True,
    ),
)


def text(x: float, y: float, words: object, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def draw(panel: Panel, rows: Rows) -> list[str]:
    matches = ((re.fullmatch(panel.rows, name), row) for name, row in rows.items())
    points = {int(match[1]): row for match, row in matches if match}
    if not points:
        sys.exit("error: the results lack the sweep's rows")

    parts = [text(WIDTH / 2, -14, panel.title), text(WIDTH / 2, HEIGHT + 40, panel.x_title)]
    parts.append(f'<g transform="rotate(-90)">{text(-HEIGHT / 2, -44, "microseconds")}</g>')
    parts += [text(panel.x(tick), HEIGHT + 20, label) for tick, label in panel.x_ticks.items()]
    for tick in panel.y_ticks:
        parts.append(f'<path d="M0 {panel.y(tick):.0f}h{WIDTH}" stroke="#ddd"/>')
        parts.append(text(-6, panel.y(tick) + 4, tick, "end"))
    for column, _, style in SERIES:
        line = " ".join(
            f"{panel.x(x):.1f},{panel.y(row[column]):.1f}"
            for x, row in sorted(points.items())
            if row[column] >= panel.y_ticks[0]
        )
        parts.append(f'<polyline points="{line}" fill="none" stroke-width="2.5" {style}/>')
    return parts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the benchmark's results.json")
    rows = read_rows(parser.parse_args().results)

    size = f'width="{LEFT + 2 * WIDTH + GAP + 24}" height="{TOP + HEIGHT + 52}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for number, (_, name, style) in enumerate(SERIES):
        x = 240 + 140 * number
        parts.append(f'<path d="M{x} 16h24" stroke-width="2.5" {style}/>')
        parts.append(text(x + 30, 20, name, "start"))
    for number, panel in enumerate(PANELS):
        parts.append(f'<g transform="translate({LEFT + number * (WIDTH + GAP)} {TOP})">')
        parts += [*draw(panel, rows), "</g>"]
    print("\n".join([*parts, "</svg>"]))


if __name__ == "__main__":
    main()
