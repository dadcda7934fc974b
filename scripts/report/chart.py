"""A matplotlib figure together with its key and its values.

The page shows the figure as inline SVG, and the key and the values as HTML. page.js ties them together: a series has
the same number in all three, and each value knows its place in the figure.
"""

import io
import re
import textwrap
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Optional

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Patch
from study import Entry
from style import Style

WIDTH = 4.8  # inches: at a phone's width its text is still 10 pixels high

# Text stays text in an SVG, so the browser's fonts show what matplotlib's lack.
warnings.filterwarnings("ignore", "Glyph .* missing")


@dataclass
class Series:
    """An entry in the key. Its style is that of a line, or has a `facecolor` and is that of a bar."""

    name: str
    style: Style
    group: str = ""
    hideable: bool = False
    shown: bool = True  # when the page opens

    def outline(self) -> str:
        """Its marker, as the `d` of an SVG path round the origin."""
        marker = MarkerStyle(self.style["marker"])
        corners = marker.get_path().to_polygons(marker.get_transform().scale(70, -70))[0] / 10
        return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in corners) + "z"

    def handle(self) -> Any:
        label = f"{self.group} {self.name}".strip()
        return (
            Patch(label=label, **self.style) if "facecolor" in self.style else Line2D([], [], label=label, **self.style)
        )


@dataclass
class Reading:
    """A row of the table of values, and the point or the stretch of a bar that it describes."""

    cells: Sequence[str]
    axes: Any
    left: float
    right: float
    y: float
    series: Optional[int]


class Chart:
    def __init__(self, title: str, note: str, columns: Sequence[str] = (), height: float = 3.5) -> None:
        self.title, self.note, self.columns = title, note, columns
        self.figure = Figure(figsize=(WIDTH, height), layout="constrained")
        self.axes: Any = self.figure.subplots()
        self.series: list[Series] = []
        self.readings: list[Reading] = []

    def add_to_key(self, name: str, style: Style) -> None:
        self.series.append(Series(name, style))

    def line(self, series: Series, x: Sequence[float], y: Sequence[float], **extras: Any) -> int:
        """Draws a series that the reader can hide, and returns its number."""
        series.hideable = True
        self.series.append(series)
        number = len(self.series) - 1
        self.include(number, *self.axes.plot(x, y, **series.style, **extras))
        return number

    def include(self, number: int, *artists: Any) -> None:
        """Has these hidden and shown with that series."""
        for artist in artists:
            artist.set_gid(f"series-{number}")

    def read(
        self, x: float, y: float, *cells: str, series: Optional[int] = None, start: Optional[float] = None
    ) -> None:
        """Gives the values behind a point of the current axes, or behind the bar from `start` to it."""
        self.readings.append(Reading(cells, self.axes, x if start is None else start, x, y, series))

    def name_rows(self, names: Sequence[str]) -> None:
        """Labels y = 0, 1, 2 and so on, from the top."""
        short = ["\n".join(line if len(line) < 25 else f"{line[:23]}…" for line in n.split("\n")) for n in names]
        self.axes.set_yticks(range(len(names)), short)
        self.axes.set_ylim(len(names) - 0.4, -0.6)
        self.axes.tick_params(axis="y", length=0)

    def for_page(self, salt: str) -> Entry:
        """`salt` keeps the ids in its SVG apart from those of the page's other charts."""
        image = io.StringIO()
        with matplotlib.rc_context({"svg.hashsalt": salt}):
            self.figure.savefig(image, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
        svg = image.getvalue()
        box = re.findall(r'viewBox="[^"]*"', svg)[0]
        svg = svg[svg.index("<g id=") : svg.rindex("</svg>")]
        svg = re.sub(r'<g id="series-(\d+)"', r'<g data-series="\1"', svg)
        svg = re.sub(r'<g id="[^"]*"', "<g", svg)
        svg = re.sub(r"(\d\.\d\d)\d+(?=[^<>]*>)", r"\1", re.sub(r"\s*\n\s*", " ", svg))
        rows = [{"cells": each.cells, "series": each.series, "at": self.place(each)} for each in self.readings]
        return {"chart": self, "box": box, "svg": svg, "rows": rows}

    def place(self, reading: Reading) -> str:
        """Its left, right and top, as fractions of the figure. The figure must have been laid out."""
        to_fractions = reading.axes.transData + self.figure.transFigure.inverted()
        (left, y), (right, _) = to_fractions.transform([(reading.left, reading.y), (reading.right, reading.y)])
        return f"{left:.3f} {right:.3f} {1 - y:.3f}"

    def as_files(self, subject: str) -> dict[str, bytes]:
        """By extension, an image that stands alone: with its title, its key and every series."""
        heading = f"{subject and f'{subject}: '}{self.title}\n{textwrap.fill(self.note, 72)}"
        self.figure.text(0.02, 1.01, heading, va="bottom", fontsize=9, linespacing=1.4)
        if self.series:
            handles = [series.handle() for series in self.series]
            columns = max(1, min(4, 54 // (6 + max(len(handle.get_label()) for handle in handles))))
            where = {"loc": "upper center", "bbox_to_anchor": (0.5, 0)}
            self.figure.legend(handles=handles, ncols=columns, frameon=False, fontsize=9, handlelength=3, **where)
        files = {}
        for kind, extras in (("svg", {"metadata": {"Date": None, "Creator": None}}), ("png", {"dpi": 150})):
            image = io.BytesIO()
            with matplotlib.rc_context({"svg.hashsalt": "offbench"}):
                self.figure.savefig(image, format=kind, bbox_inches="tight", **extras)
            files[kind] = image.getvalue()
        return files
