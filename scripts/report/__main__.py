"""The generator behind `offbench report`.

Arguments: PAGE PLOT_FOLDER, of which the second may be empty. Standard input has the runs as one JSON array.
"""

import json
import sys
from pathlib import Path


def main() -> int:
    try:
        from page import write_page
    except ModuleNotFoundError as error:
        advice = "install python3-matplotlib and python3-jinja2, or name a Python that has them in OFFBENCH_PYTHON"
        print(f"offbench: {sys.executable} has no module {error.name}; {advice}", file=sys.stderr)
        return 2
    page, plots = sys.argv[1:]
    try:
        write_page(json.load(sys.stdin.buffer), Path(page), Path(plots) if plots else None)
    except KeyError as error:
        print(f"offbench: a result file lacks the key {error}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"offbench: {error}", file=sys.stderr)
        return 2
    print(f"Report: {page}")
    return 0


sys.exit(main())
