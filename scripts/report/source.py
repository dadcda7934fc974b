"""A function's source, with each parallel loop's share of the time and the mapping that tuning chose for it."""

from typing import Optional

from study import Entry, Study, point_of


def tuned_case(study: Study, device: str) -> Optional[Entry]:
    """The fastest case that knows its loops' shares: at the answer's point, or else at the largest size."""
    answer = study.answer
    cases = [case for case in study.timed if case["device"] == device and case.get("loop_shares")]
    there = [case for case in cases if answer and point_of(case) == point_of(answer)]

    def rank(case: Entry) -> tuple[float, bool, float]:
        return -study.place(case), case["scenario"] != answer.get("scenario"), case["median_s"]

    return min(there or cases, key=rank, default=None)


def listing(study: Study) -> Optional[Entry]:
    """None for a workload that isn't a function.

    `cases` has a tuned case for each side that has one, `loops` a share and a mapping from each of those for every
    loop, and `routines` the numbered lines, each with the loops that start there.
    """
    function = study.context.get("functions", {}).get(study.workload)
    if not function:
        return None
    cases = [case for device in ("cpu", "gpu") if (case := tuned_case(study, device))]
    loops = []
    for number, place in enumerate(function["loops"]):
        mappings = [
            {
                "case": case,
                "share": case["loop_shares"][number],
                "mapping": case["choices"][number].removeprefix(f"{place}: "),
            }
            for case in cases
        ]
        loops.append({"place": place, "mappings": mappings, "share": max((m["share"] for m in mappings), default=0)})
    routines = []
    for routine in function["source"]:
        lines = [
            {
                "number": at,
                "text": text,
                "loops": [loop for loop in loops if loop["place"] == f"{routine['file']}:{at}"],
            }
            for at, text in enumerate(routine["lines"], routine["first_line"])
        ]
        routines.append({"file": routine["file"], "lines": lines})
    return {"file": function["file"], "cases": cases, "loops": loops, "routines": routines}
