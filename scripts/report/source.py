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


def mapping_at(case: Entry, places: list[str], place: str) -> Entry:
    """A line stands for several loops where a helper is inlined or loops are fused. The longest gives the mapping."""
    own = [(share, choice) for at, share, choice in zip(places, case["loop_shares"], case["choices"]) if at == place]
    mapping = max(own, key=lambda each: each[0])[1].removeprefix(f"{place}: ")
    return {"case": case, "share": sum(share for share, _ in own), "mapping": mapping}


def listing(study: Study) -> Optional[Entry]:
    """None for a workload that isn't a function.

    `cases` has a tuned case for each side that has one, `loops` a share and a mapping from each of those for every
    loop, and `routines` the numbered lines, each with the loop that starts there.
    """
    function = study.context.get("functions", {}).get(study.workload)
    if not function:
        return None
    cases = [case for device in ("cpu", "gpu") if (case := tuned_case(study, device))]
    loops = {}
    for place in dict.fromkeys(function["loops"]):
        mappings = [mapping_at(case, function["loops"], place) for case in cases]
        loops[place] = {"place": place, "mappings": mappings, "share": max((m["share"] for m in mappings), default=0)}
    routines = []
    for routine in sorted(function["source"], key=lambda each: (each["file"], each["first_line"])):
        numbered = enumerate(routine["lines"], routine["first_line"])
        lines = [{"number": at, "text": text, "loop": loops.get(f"{routine['file']}:{at}")} for at, text in numbered]
        routines.append({"file": routine["file"], "lines": lines})
    return {"cases": cases, "loops": list(loops.values()), "routines": routines}
