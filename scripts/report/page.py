"""One self-contained HTML page from runs."""

import base64
import io
import os
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Optional

import bars
import curves
import jinja2
import maps
import picture
import words
from matplotlib.figure import Figure
from study import Entry, Study, list_studies, setting_text

FIGURES = [
    maps.pay_off,
    maps.pay_off_elsewhere,
    curves.time_by_size,
    bars.phases,
    bars.ceiling_share,
    bars.omp_target_against_cuda,
    bars.peers,
    curves.time_by_threads,
    curves.own_series,
    curves.time_by_own_parameters,
    picture.result,
]

# Text stays text in an SVG, so the browser's fonts show what matplotlib's lack.
warnings.filterwarnings("ignore", "Glyph .* missing")


def replace(path: Path, content: bytes) -> None:
    """A full disk leaves the earlier file as it was."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def render(figures: Iterable[tuple[str, Figure]], stem: str, plots: Optional[Path]) -> list[Entry]:
    drawn = []
    for number, (caption, figure) in enumerate(figures, 1):
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
        drawn.append({"caption": caption, "svg": base64.b64encode(image.getvalue()).decode()})
        if plots:
            name = re.sub(r"\W", "-", stem if number == 1 else f"{stem}-{number}")
            replace(plots / f"{name}.svg", image.getvalue())
            pixels = io.BytesIO()
            figure.savefig(pixels, format="png", dpi=150)
            replace(plots / f"{name}.png", pixels.getvalue())
    return drawn


def accuracy(study: Study) -> list[Entry]:
    """For each variant, its largest error, and whether it always gave the same bits."""
    timed = [case for case in study.cases if "median_s" in case]
    rows = []
    for variant in dict.fromkeys(case["variant"] for case in timed):
        own = [case for case in timed if case["variant"] == variant]
        error = max(float("inf") if case["max_error"] is None else case["max_error"] for case in own)
        rows.append({"variant": variant, "error": error, "same": all(case["reproducible"] for case in own)})
    return rows


def make_section(study: Study, number: int, plots: Optional[Path]) -> Entry:
    stem = f"{number}-{study.workload}"
    return {
        "study": study,
        "sentence": words.sentence(study),
        "figures": [each for make in FIGURES for each in render(make(study), f"{stem}-{make.__name__}", plots)],
        "needs": words.needs(study),
        "accuracy": accuracy(study),
        "comparisons": [],
    }


def make_page(runs: list[Entry], plots: Optional[Path]) -> str:
    by_workload: dict[str, list[Study]] = defaultdict(list)
    for run in runs:
        for study in list_studies(run):
            by_workload[study.workload].append(study)
    if plots:
        plots.mkdir(parents=True, exist_ok=True)
    sections: list[Entry] = []
    for workload, studies in by_workload.items():
        for study in studies:
            sections.append(make_section(study, len(sections) + 1, plots))
        sections[-len(studies)]["comparisons"] = render(curves.runs_side_by_side(studies), f"{workload}-runs", plots)
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
    return str(templates.get_template("page.html").render(sections=sections, runs=runs, setting_text=setting_text))
