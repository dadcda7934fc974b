"""bench/shapes: every subject runs, and the lists are in order."""

import contextlib
import io
import subprocess
import sys
import unittest
from random import Random

from support import BUILD, SOURCE, CommandTest

SHAPES = SOURCE / "bench" / "shapes"
sys.path.insert(0, str(SHAPES))
import survey  # noqa: E402


def timed_case(variant, seconds, share):
    return {
        "variant": variant,
        "median_s": seconds,
        "ceiling_share": share,
        "nearest_ceiling": "memory",
        "item": "cell",
        "items_per_s": 1 / seconds,
    }


class MadeUpSurvey(survey.Survey):
    """omp-target's best takes the given times, one for each point, and cuda's best takes 1 s."""

    def __init__(self, times):
        self.scale, self.times = 1, iter(times)

    def run(self, workload, point, *options):
        seconds = next(self.times)
        on_gpu = [("cuda/plain", 3, 0.3), ("cuda/fused", 1, 0.9), ("omp-target/fused", seconds, 0.9 / seconds)]
        return {"gpu": [timed_case(*case) for case in [*on_gpu, ("omp-target/plain", 50, 0.01)]]}


class Shapes(CommandTest):
    def test_omp_target_is_set_against_cuda_best_against_best(self):
        made_up = MadeUpSurvey([2, 8, 0.5])
        findings = [finding for seed in range(3) for finding in made_up.workload("stencil", Random(seed))]
        with contextlib.redirect_stdout(io.StringIO()) as out:
            survey.print_lists("stencil", findings)
        heading, *rows = out.getvalue().split("stencil, omp-target against cuda: ")[1].splitlines()
        self.assertEqual(heading, "geometric mean 50.00%, worst 12.50%, of 3 points")
        self.assertEqual([row.split()[0] for row in rows], ["12.50%", "50.00%", "200.00%"])

    def test_every_subject_gets_a_list(self):
        self.require_formats("PNG", "tables", "NIfTI", "NRRD", ".gz")
        options = ["--build", BUILD, "--points", "1", "--scale", "1e-6", "--variant", "serial"]
        command = [sys.executable, "-B", SHAPES / "survey.py", *options]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        listed = [line.split(",")[0] for line in done.stdout.splitlines() if "cpu: geometric mean" in line]
        self.assertEqual(listed, [*survey.points.DRAWS, "for_each", "readers", "solve"])


if __name__ == "__main__":
    unittest.main()
