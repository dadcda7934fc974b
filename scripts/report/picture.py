"""The picture of a computed result."""

from collections.abc import Iterator

import numpy as np
from chart import Chart
from matplotlib import colormaps
from matplotlib.colors import ListedColormap
from study import Study
from style import COLOURS, OTHER_COLOURS

TOP, BLANK = 254, 255


def result(study: Study) -> Iterator[Chart]:
    picture = study.picture
    if not picture or not picture["rows"]:
        return
    shades = np.ma.masked_equal([list(bytes.fromhex(row)) for row in picture["rows"]], BLANK)
    if not shades.count() or shades.min() == shades.max():
        return
    case = study.named.get(picture["case"])
    source = f" From {case['variant']}, {study.title(case)}." if case else ""
    chart = Chart("The result", f"{picture['caption']}.{source}", height=3.2)
    figure, axes = chart.figure, chart.axes
    if picture["labels"]:
        inks = [*COLOURS.values(), *OTHER_COLOURS]
        axes.imshow(
            shades % len(inks), cmap=ListedColormap(inks), vmin=-0.5, vmax=len(inks) - 0.5, interpolation="none"
        )
    else:
        values = picture["low"] + shades * ((picture["high"] - picture["low"]) / TOP)
        figure.colorbar(axes.imshow(values, cmap=colormaps["viridis"], interpolation="none"), label="value")
    axes.set_axis_off()
    yield chart
