"""The picture of a computed result."""

from collections.abc import Iterator

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from study import Study
from style import COLOURS, OTHER_COLOURS, new_axes

TOP, BLANK = 254, 255


def result(study: Study) -> Iterator[tuple[str, Figure]]:
    picture = study.picture
    if not picture or not picture["rows"]:
        return
    shades = np.ma.masked_equal([list(bytes.fromhex(row)) for row in picture["rows"]], BLANK)
    if not shades.count():
        return
    cases = [case for case in study.cases if case["name"] == picture["case"]]
    figure, axes = new_axes(f"{cases[0]['variant']}, {study.title(cases[0])}" if cases else "", 3.6)
    if picture["labels"]:
        inks = [*COLOURS.values(), *OTHER_COLOURS]
        axes.imshow(
            shades % len(inks), cmap=ListedColormap(inks), vmin=-0.5, vmax=len(inks) - 0.5, interpolation="none"
        )
    else:
        values = picture["low"] + shades * ((picture["high"] - picture["low"]) / TOP)
        figure.colorbar(axes.imshow(values, cmap=colormaps["viridis"], interpolation="none"), label="value")
    axes.set(xticks=[], yticks=[])
    yield f"The result. {picture['caption']}.", figure
