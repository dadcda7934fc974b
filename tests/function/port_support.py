"""Results that stand for a run on a GPU, and a program that calls an example as its user would."""

import copy
import re

SIZES = {"n": 37, "m": 29, "k": 70, "rows": 41, "columns": 19, "height": 9, "width": 75, "nz": 5, "ny": 7, "nx": 70}
VALUES = {**SIZES, "steps": 3, "tol": 1e-3, "dimensions": 8, "clusters": 16, "rate": 0.02, "volatility": 0.3}
EXTENTS = {"samples": "[n]", "A": "[m * k]", "B": "[k * n]", "C": "[m * n]"}


def ways_of(listed, side):
    """From `offbench list`: for each loop, its choices on "CPU" or "GPU" as a result file has them."""
    loops = []
    for where, text in re.findall(r"(?m)^  (\S+:\d+) +a parallel loop.*\n((?:    .*\n)+)", listed):
        own = text.split("on a GPU")[side == "GPU"]
        loops.append([f"{where}: {way}" for way in re.findall(r"(?:plain|may take): (.*)", own)])
    return loops


def with_variant(run, workload, variant, choices):
    """The run of one serial case, with a copy of that case as this variant."""
    run = copy.deepcopy(run)
    case = copy.deepcopy(next(case for case in run["cases"] if case["workload"] == workload))
    on_gpu = not variant.startswith("omp/")
    case.update(name=f"{case['name']} {variant}", variant=variant, device="gpu" if on_gpu else "cpu", choices=choices)
    run["cases"].append(case)
    run["context"]["gpu"] = {"name": "a made-up GPU", "multiprocessors": 3}
    return run


def driver(source, name):
    """A main that fills the arguments, calls the function and prints a weighted sum of each array."""
    text = source.read_text()
    head = re.search(rf"(?ms)^(\w+) {name}\((.*?)\) \{{", text)
    declarations, fills, prints, names = [], [], [], []
    for parameter in head[2].replace("restrict ", "").split(","):
        kind, pointer, own, shape = re.fullmatch(r"(?:const )?([\w ]+) (\*?)(\w+)(\[.*)?", parameter.strip()).groups()
        shape = EXTENTS[own] if pointer else shape or ""
        names.append(own)
        if not shape:
            declarations.append(f"{kind} {own} = {VALUES[own]};")
            continue
        number = "float" if kind.startswith("struct") else kind
        each = f"for (size_t i = 0; i < sizeof {own} / sizeof({number}); i++)"
        declarations.append(f"{kind} {own}{shape};")
        fills.append(f"{each} (({number} *){own})[i] = drand48() * (({number})0.5 ? 1 : 100);")
        prints.append(
            f'total = 0; {each} total += (i % 7 + 1) * fabs((double)(({number} *){own})[i]); printf("%.9g ", total);'
        )
    types = "\n".join(
        re.findall(r"(?ms)^(?:#define PER_ROW.*?$|enum .*?;|typedef double.*?;|struct body \{.*?\};)", text)
    )
    arguments = ", ".join(names)
    fill = (
        f"void {name}_fill({head[2].replace('const ', '')}); {name}_fill({arguments});"
        if f"{name}_fill" in text
        else ""
    )
    call = f"{name}({arguments});" if head[1] == "void" else f'printf("%.9g ", (double){name}({arguments}));'
    return (
        f"#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n{types}\n{head[1]} {name}({head[2]});\n"
        f"int main(void) {{\ndouble total;\n{' '.join(declarations + fills)}\n{fill}\n{call}\n{' '.join(prints)}\n}}\n"
    )
