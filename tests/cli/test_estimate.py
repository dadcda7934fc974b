"""The estimate of the GPU's side, where none was measured."""

import json
import re
import subprocess
import sys
import unittest

from support import RECORDED, SOURCE, CommandTest, settings


class Estimate(CommandTest):
    def test_it_is_for_the_recorded_gpu_and_stays_out_of_the_verdicts(self):
        point = settings(height=30, width=50, steps=3)
        run = self.results("stencil", *point, "--variant=pthreads/plain", "--scenario=round-trip")
        self.assertEqual([(v["winner"], v["speedup"]) for v in run["verdicts"]], [("no-gpu", None)])
        self.assertEqual(run["cases"][0]["counts"]["bytes_to_copy"], 2 * 4 * 30 * 50)
        (answer,) = run["answers"]
        self.assertEqual((answer["winner"], answer["speedup"], answer["gpu"]), ("no-gpu", None, None))
        self.assertRegex(answer["lines"][0]["text"], f"By estimate.* the {answer['estimate']['gpu']} would")

        # The run shares no point with the record, so that is fitted afresh.
        record = RECORDED["examples"]
        (again,) = json.loads(self.offbench("advise", "run.json", "--gpu-from", record, "--json").stdout)["answers"]
        for key, value in again["estimate"]["model"].items():
            with self.subTest(key, remedy="bench/estimate_accuracy.py --write"):
                own = answer["estimate"]["model"][key]
                self.assertTrue(own == value or abs(own / value - 1) < 1e-4, f"{own} isn't {value}")
        self.refused("advise", record, "--gpu-from", "run.json", saying="too few round trips")

    def test_left_out_of_its_own_fit_it_is_as_good_as_the_study_says(self):
        records = [RECORDED[name] for name in ("examples", "heat", "kmeans", "wave")]
        command = [sys.executable, SOURCE / "bench" / "estimate_accuracy.py", *records, "--offbench", self.program]
        table = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
        self.assertIn(table.splitlines()[-1], (SOURCE / "docs" / "study.md").read_text(encoding="utf-8"))
        right, error = re.search(r"\| all \|.*\((\d+)%\) \| ([\d.]+)×", table).groups()
        self.assertGreaterEqual(int(right), 90)
        self.assertLessEqual(float(error), 1.5)


if __name__ == "__main__":
    unittest.main()
