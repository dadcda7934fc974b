"""The generator behind `offbench report`.

Standard input has the runs as one JSON array, and standard output gets the page. The one argument is the folder for
the plots, and may be empty. Exit code 3 says that this Python lacks a module.
"""

import json
import sys
from pathlib import Path


def main() -> int:
    try:
        import jinja2
        from page import make_page
    except ModuleNotFoundError:
        return 3
    (plots,) = sys.argv[1:]
    try:
        page = make_page(json.load(sys.stdin.buffer), Path(plots) if plots else None)
        # Not sys.stdout, which may be unbuffered and then write only a part.
        with open(sys.stdout.fileno(), "wb", closefd=False) as output:
            output.write(page.encode())
    except (LookupError, TypeError, ValueError, ArithmeticError, jinja2.UndefinedError) as error:
        print(f"offbench: a result file has values that can't be drawn ({error!r})", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"offbench: {error}", file=sys.stderr)
        return 2
    return 0


sys.exit(main())
