"""bench/shapes: every subject runs, and the lists are in order."""

import contextlib
import io
import subprocess
import sys
import unittest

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


def made_up_findings(seconds):
    """omp-target's best takes that long, and cuda's best takes 1 s."""
    on_gpu = [("cuda/plain", 3, 0.3), ("cuda/fused", 1, 0.9), ("omp-target/fused", seconds, 0.9 / seconds)]
    return survey.rank({"gpu": [timed_case(*case) for case in [*on_gpu, ("omp-target/plain", 50, 0.01)]]}, {})


class Shapes(CommandTest):
    def test_omp_target_is_set_against_cuda_best_against_best(self):
        findings = [finding for seconds in (2, 8, 0.5) for finding in made_up_findings(seconds)]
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
