"""Writes the docs' tables from the records in results/, or with --check fails if any differs.

Usage: python3 scripts/report/tables.py OFFBENCH [--check] [PAGE.md...]

A table stands between `<!-- table KIND ARGUMENTS | HEADING: KEY=VALUE ... | ... -->` and `<!-- end -->`. The keys
pick cases by their parameters, scenario or host memory, and `show` names a metric instead of the time. After
`<!-- output COMMAND -->` stands what that command prints, in which OFFBENCH is the program.
"""

import json
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from operator import itemgetter
from pathlib import Path

from study import SETTINGS, Entry, Study, list_studies, point_of
from words import factor_text, nearest_ceiling, seconds_text, time_text

ROOT = Path(__file__).resolve().parents[2]
RESULTS = ROOT / "results"
WORKLOADS = ["stencil", "deposit", "frontier", "records", "tasks"]
EXAMPLES = sorted(path.stem for path in ROOT.glob("examples/functions/*.c"))
HEADLINE = SETTINGS[0]
Picks = list[tuple[str, dict[str, str]]]
Rows = Iterator[list[str]]


def pick_cases(study: Study, wanted: dict[str, str]) -> list[Entry]:
    """The suite's matching cases. Of several points, that whose other parameters are the most usual."""
    usual = Counter(item for case in study.timed for item in case["params"].items())

    def matches(case: Entry) -> bool:
        has = {**case, **case["params"], "copy": case["params"].get("copy", wanted.get("copy"))}
        return all(str(has[key]) == value for key, value in {"scenario": "resident", **wanted}.items() if key != "show")

    def usualness(case: Entry) -> int:
        return sum(usual[key, value] for key, value in case["params"].items() if key not in ("threads", "copy"))

    cases = [case for case in study.cases if "median_s" in case and "searched" not in case and matches(case)]
    if not cases:
        raise LookupError(f"the run has no case of {study.workload} with {wanted}")
    point = point_of(max(cases, key=usualness))
    return sorted((case for case in cases if point_of(case) == point), key=lambda case: case["median_s"])


def cell_text(case: Entry, show: str) -> str:
    if show == "time":
        return time_text(case) + (" (inexact)" if case["status"] == "inexact" else "")
    return f"{case['items_per_s'] / 1e6:,.1f}" if show == "rate" else f"{case['metrics'].get(show, 0):,.0f}"


def best_of(cases: list[Entry], *backends: str) -> list[Entry]:
    ranked = (case for case in cases if case["status"] == "ok" and "unranked" not in case)
    return [case for case in ranked if case["variant"].partition("/")[0] in backends][:1]


def target_share(cases: list[Entry]) -> str:
    return f"{best_of(cases, 'cuda')[0]['median_s'] / best_of(cases, 'omp-target')[0]['median_s']:.0%}"


def times(studies: dict[str, Study], arguments: list[str], picks: Picks) -> Rows:
    """Arguments: the workload, then globs for the variants."""
    columns = [(pick_cases(studies[arguments[0]], wanted), wanted.get("show", "time")) for _, wanted in picks]
    variants = dict.fromkeys(case["variant"] for case in studies[arguments[0]].cases)
    yield ["variant", *(heading for heading, _ in picks)]
    for variant in dict.fromkeys(name for glob in arguments[1:] for name in variants if fnmatch(name, glob)):
        cells = [next((cell_text(c, show) for c in cases if c["variant"] == variant), "") for cases, show in columns]
        if any(cells):
            yield [f"`{variant}`", *cells]


def sweeps(studies: dict[str, Study], arguments: list[str], picks: Picks) -> Rows:
    """The median time of frontier's sweeps, by their active share. Arguments: the variants."""
    cases = {case["variant"]: case["metrics"] for case in pick_cases(studies["frontier"], picks[0][1])}
    edges = [0, 0.01, 0.1, 0.3, 1, 2, 4, 6, 10]
    yield [picks[0][0], *(f"`{variant}`" for variant in arguments)]
    for low, high in zip(edges, edges[1:]):
        row = [f"{low} to {high}%"]
        for metrics in map(cases.__getitem__, arguments):
            ends = metrics["sweep_end_s"]
            each = zip(metrics["active_share"][1:], ends, ends[1:])
            lengths = [end - start for share, start, end in each if low <= 100 * share < high]
            row.append(seconds_text(statistics.median(lengths)) if lengths else "")
        yield row


def target_shares(study: Study) -> list[float]:
    """The best omp-target variant's speed as a share of the best cuda variant's, at each point that has both."""
    points: dict[str, list[Entry]] = defaultdict(list)
    for case in sorted(study.timed, key=lambda case: case["median_s"]):
        points[point_of(case)].append(case)
    pairs = ([*best_of(cases, "cuda"), *best_of(cases, "omp-target")] for cases in points.values())
    return [pair[0]["median_s"] / pair[1]["median_s"] for pair in pairs if len(pair) == 2]


def headline(studies: dict[str, Study], _: list[str], picks: Picks) -> Rows:
    """A heading is a workload, a comma, and what it computes."""
    yield ["workload", "the GPU pays", "its best lead", "OpenMP target's share of CUDA's speed"]
    for heading, _wanted in picks:
        workload, _comma, subject = heading.partition(", ")
        study = studies[workload]
        yield [
            f"[{workload}](docs/workloads/{workload}.md): {subject}",
            study.answer["pays"],
            factor_text(max(verdict["speedup"] for verdict in study.contests_in(HEADLINE))),
            f"{statistics.geometric_mean(target_shares(studies[f'{workload}-shapes'])):.0%}",
        ]


def shapes(studies: dict[str, Study], _: list[str], __: Picks) -> Rows:
    yield ["workload", "points", "geometric mean", "worst"]
    for workload in WORKLOADS:
        shares = target_shares(studies[f"{workload}-shapes"])
        yield [workload, str(len(shares)), f"{statistics.geometric_mean(shares):.0%}", f"{min(shares):.0%}"]


def examples(studies: dict[str, Study], _: list[str], __: Picks) -> Rows:
    yield ["function", "the GPU pays", "its best lead", "at"]
    answers = {name: studies[name].answer for name in EXAMPLES}
    bests = {name: max(answer, answer["best"], key=itemgetter("speedup")) for name, answer in answers.items()}
    for name, best in sorted(bests.items(), key=lambda item: -item[1]["speedup"]):
        pays = re.sub(r" \(.*?\)", "", answers[name]["pays"])
        pays = pays if pays.startswith("from") else f"no clear win up to {answers[name]['at']}"
        yield [f"[{name}](examples/functions/{name}.c)", pays, factor_text(best["speedup"]), best["at"]]


def kernels(studies: dict[str, Study], _: list[str], picks: Picks) -> Rows:
    """A heading's first word is its workload."""
    yield ["point", "best cuda", "share of its ceiling", "best omp-target", "against cuda", "best CPU"]
    for heading, wanted in picks:
        cases = pick_cases(studies[heading.partition(",")[0]], wanted)
        cuda, target, cpu = (
            "".join(f"{time_text(case)}, `{case['variant']}`" for case in best_of(cases, *backends))
            for backends in (["cuda"], ["omp-target"], ["serial", "pthreads", "omp"])
        )
        best = best_of(cases, "cuda")[0]
        yield [
            heading,
            cuda,
            f"{best['ceiling_share']:.0%} of {nearest_ceiling(best)}",
            target,
            target_share(cases),
            cpu,
        ]


def peers(studies: dict[str, Study], _: list[str], __: Picks) -> Rows:
    races: dict[str, list[Entry]] = defaultdict(list)
    for peer in (peer for study in studies.values() for peer in study.peers if peer["status"] == "ok"):
        races[f"{peer['workload']}, {peer['race']}"].append(peer)
    yield ["race", "offbench", "peers"]
    for race, entries in races.items():
        entries.sort(key=lambda entry: entry["median_s"])
        own, others = ([e for e in entries if e.get("own", False) == side] for side in (True, False))
        yield [race, *("; ".join(f"{e['name']} {seconds_text(e['median_s'])}" for e in each) for each in (own, others))]


KINDS: dict[str, Callable[[dict[str, Study], list[str], Picks], Rows]] = {
    make.__name__: make for make in (times, sweeps, headline, shapes, examples, kernels, peers)
}


def make_table(studies: dict[str, Study], recipe: str) -> str:
    first, *others = (part.strip() for part in recipe.split("|"))
    kind, *arguments = first.split()
    parts = (other.rpartition(":") for other in others)
    picks = [(heading, dict(re.findall(r"(\S+)=(\S+)", settings))) for heading, _, settings in parts]
    head, *rows = KINDS[kind](studies, arguments, picks)
    lines = [f"| {' | '.join(row)} |" for row in (head, *rows)]
    return "\n".join([f"<!-- table{recipe}-->", lines[0], "|---" * len(head) + "|", *lines[1:], "<!-- end -->"])


def show_output(program: str, recipe: str) -> str:
    """What a command prints. Unless that is a table, it is set as code."""
    shell = ["bash", "-c", recipe.replace("OFFBENCH", shlex.quote(str(Path(program).resolve())))]
    text = subprocess.run(shell, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout.strip("\n")
    return "\n".join([f"<!-- output{recipe}-->", text if text.startswith("|") else f"```\n{text}\n```", "<!-- end -->"])


def read_studies(program: str, names: list[str]) -> dict[str, Study]:
    """Of two records of a workload, the later name counts."""
    studies: dict[str, Study] = {}
    for name in names:
        # Merging it with nothing has the program work its answers out.
        with tempfile.TemporaryDirectory() as folder:
            command = [program, "merge", str(RESULTS / f"{name}.json.gz"), "--out", f"{folder}/run.json"]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            run = json.loads(Path(folder, "run.json").read_bytes())
        studies |= {study.workload: study for study in list_studies(run)}
    return studies


def main() -> int:
    alone = [name for name in EXAMPLES if (RESULTS / f"{name}.json.gz").exists()]
    studies = read_studies(sys.argv[1], [*WORKLOADS, "examples", *alone])
    studies |= {f"{name}-shapes": read_studies(sys.argv[1], [f"{name}-shapes"])[name] for name in WORKLOADS}
    named = [Path(word).resolve() for word in sys.argv[2:] if word != "--check"]
    stale = []
    for path in named or [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]:
        old = path.read_text(encoding="utf-8")
        new = re.sub(r"(?ms)^<!-- table(.*?)-->.*?<!-- end -->", lambda found: make_table(studies, found[1]), old)
        new = re.sub(r"(?ms)^<!-- output(.*?)-->.*?<!-- end -->", lambda found: show_output(sys.argv[1], found[1]), new)
        if new != old and "--check" in sys.argv:
            stale.append(str(path.relative_to(ROOT)))
        elif new != old:
            path.write_text(new, encoding="utf-8")
    if stale:
        print(f"{', '.join(stale)}: tables differ from results/; run this without --check", file=sys.stderr)
    return bool(stale)


if __name__ == "__main__":
    sys.exit(main())
