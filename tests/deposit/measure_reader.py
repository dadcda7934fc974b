"""Prints the time and peak memory of `solve deposit` on CSV files of growing size. A benchmark, not a test.

Usage: python3 tests/deposit/measure_reader.py build/offbench
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

PARTICLE_BYTES = 8


def main(program):
    draw = random.Random(1)
    print(f"{'rows':>10} {'file MB':>8} {'CPU s':>6} {'µs a row':>9} {'peak MB':>8} {'× particles':>12}")
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "particles.csv")
        table.write_text("x,y\n")
        written = 0
        for rows in (1_000_000, 3_000_000, 10_000_000):
            with table.open("a") as file:
                file.writelines(
                    f"{draw.uniform(0, 49):.6f},{draw.uniform(0, 299):.6f}\n" for _ in range(rows - written)
                )
            written = rows
            command = [program, "solve", "deposit", "--input", table, "--output", Path(folder, "grid.npy")]
            child = subprocess.Popen([*command, "--threads", "1"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            if status:
                sys.exit(f"{program} failed on {rows} rows")
            cpu_s, peak_bytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024
            print(
                f"{rows:10} {table.stat().st_size / 1e6:8.1f} {cpu_s:6.2f} {cpu_s / rows * 1e6:9.2f}"
                f" {peak_bytes / 1e6:8.1f} {peak_bytes / rows / PARTICLE_BYTES:12.2f}"
            )


if __name__ == "__main__":
    main(sys.argv[1])
