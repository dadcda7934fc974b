"""One self-contained HTML page from runs: a first page with the answers, and the evidence folded away beneath it."""

import base64
import hashlib
import heapq
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Optional

import bars
import curves
import jinja2
import maps
import picture
import source
import summary
import words
from chart import Chart
from markupsafe import Markup, escape
from study import Entry, Study, list_studies, setting_of, setting_text

HERE = Path(__file__).parent
FAILURES = ("wrong", "crashed", "timeout")
COMPARISONS = [
    curves.time_by_size,
    bars.phases,
    bars.ceiling_share,
    bars.omp_target_against_cuda,
    bars.peers,
    curves.time_by_threads,
    curves.own_series,
    curves.time_by_own_parameters,
]


def replace(path: Path, content: bytes) -> None:
    """A full disk leaves the earlier file as it was."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def render(charts: Iterable[Chart], stem: str, plots: Optional[Path], subject: str = "") -> list[Entry]:
    drawn = []
    for number, chart in enumerate(charts, 1):
        name = re.sub(r"\W", "-", stem if number == 1 else f"{stem}-{number}")
        drawn.append(chart.for_page(name))
        if plots:
            for extension, content in chart.as_files(subject).items():
                replace(plots / f"{name}.{extension}", content)
    return drawn


def accuracy(study: Study) -> list[Entry]:
    """For each variant, its largest error, and whether it always gave the same bits."""
    timed = [case for case in study.cases if "median_s" in case]
    rows = []
    for variant in study.in_order({case["variant"] for case in timed}):
        own = [case for case in timed if case["variant"] == variant]
        error = max(float("inf") if case["max_error"] is None else case["max_error"] for case in own)
        rows.append({"variant": variant, "error": error, "same": all(case["reproducible"] for case in own)})
    return rows


def make_section(study: Study, number: int, plots: Optional[Path]) -> Entry:
    def draw(*makers: Callable[[Study], Iterable[Chart]]) -> list[Entry]:
        stems = {f"{number}-{study.workload}-{make.__name__}": make for make in makers}
        return [chart for stem, make in stems.items() for chart in render(make(study), stem, plots, study.workload)]

    pay_offs, comparisons = draw(maps.pay_off), draw(*COMPARISONS)
    # Without a GPU's side, the best comparison of the CPU's variants takes the pay-off map's place.
    lead = [charts.pop(0)] if (charts := pay_offs or comparisons) else []
    return {
        "id": f"part{number}",
        "study": study,
        "first": lead + draw(summary.where_time_goes),
        "pay_offs": pay_offs,
        "comparisons": comparisons,
        "pictures": draw(picture.result),
        "energy": words.energy_texts(study),
        "gain": summary.gain_of(study.answer),
        "listing": source.listing(study),
        "needs": words.needs(study),
        "accuracy": accuracy(study),
        "failed": [case for case in study.cases if case["status"] in FAILURES],
    }


def prose(sentence: str) -> Markup:
    """Escapes a sentence, sets what stands between backticks as a command, and makes its factors stand out."""
    marked = re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(sentence)))
    return Markup(re.sub(r"(?<= )[\d.,]+×(?: faster| slower|(?=[ ,.]))", r"<strong>\g<0></strong>", marked))


def asides(text: str) -> Markup:
    """Escapes a phrase, and lets its intervals recede."""
    return Markup(re.sub(r"\([^()]+\)", r"<small>\g<0></small>", str(escape(text))))


def make_templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE / "templates"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    templates.globals.update(words=words, setting_of=setting_of, setting_text=setting_text)
    templates.filters.update(setting_words=lambda entry: words.SETTING_WORDS[setting_of(entry)])
    templates.filters.update(prose=prose, asides=asides, seconds=words.seconds_text, factor=words.exact_factor_text)
    return templates


def make_page(runs: list[Entry], plots: Optional[Path]) -> str:
    if plots:
        plots.mkdir(parents=True, exist_ok=True)
    parts = [(run["context"]["label"], name) for run in runs for name in {case["workload"] for case in run["cases"]}]
    # Runs of one workload need different names.
    for number, run in enumerate(runs, 1) if len(set(parts)) < len(parts) else []:
        run["context"]["label"] += f" ({number})"
    ranked: list[list[Entry]] = []
    by_workload: dict[str, list[Study]] = defaultdict(list)
    for run in runs:
        first = 1 + sum(map(len, ranked))
        own = [make_section(study, number, plots) for number, study in enumerate(list_studies(run), first)]
        # A run's answers come ranked. A workload without one goes last.
        ranks = {answer["workload"]: rank for rank, answer in enumerate(run["answers"])}
        ranked.append(sorted(own, key=lambda section: ranks.get(section["study"].workload, len(ranks))))
        for section in own:
            by_workload[section["study"].workload].append(section["study"])
    sections = list(heapq.merge(*ranked, key=lambda section: -section["gain"].get("speedup", 0)))
    named = len({run["context"]["label"] for run in runs}) > 1
    side_by_side = [
        chart
        for workload, studies in by_workload.items()
        for chart in render(curves.runs_side_by_side(studies), f"{workload}-runs", plots)
    ]
    script = (HERE / "templates" / "page.js").read_text(encoding="utf-8")
    page = make_templates().get_template("page.html")
    return str(
        page.render(
            runs=runs,
            named=named,
            sections=sections,
            ranking=render(summary.ranking([each["study"] for each in sections], named), "ranking", plots),
            side_by_side=side_by_side,
            script=script,
            script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )
