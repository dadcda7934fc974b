"""One self-contained HTML page from result files."""

import base64
import io
import re
from pathlib import Path
from typing import Optional

import jinja2
from figures import FIGURES
from study import Entry, Study, read_studies


def draw(study: Study, number: int, plots: Optional[Path]) -> list[Entry]:
    drawn = []
    for make in FIGURES:
        figure = make(study)
        if figure is None:
            continue
        picture = io.BytesIO()
        figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
        drawn.append({"caption": make.__doc__, "svg": base64.b64encode(picture.getvalue()).decode()})
        if plots:
            stem = re.sub(r"\W", "-", f"{number}-{study.workload}-{make.__name__}")
            (plots / f"{stem}.svg").write_bytes(picture.getvalue())
            figure.savefig(plots / f"{stem}.png", dpi=150)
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


def write_page(files: list[Path], page: Path, plots: Optional[Path]) -> None:
    studies = sorted(read_studies(files), key=lambda study: study.workload)
    if plots:
        plots.mkdir(parents=True, exist_ok=True)
    sections = [(study, draw(study, number, plots), accuracy(study)) for number, study in enumerate(studies, 1)]
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
    page.write_text(templates.get_template("page.html").render(sections=sections), encoding="utf-8")
