"""`advise` and `report`, on the recorded runs and on files that they must refuse."""

import json
import re
import subprocess
import sys
import unittest
from pathlib import Path

from support import CommandTest, load_results, settings

RESULTS = Path(__file__).resolve().parents[2] / "results"
FULL = RESULTS / "stencil-full.json"


class Advise(CommandTest):
    def advise(self, *arguments, **values):
        return self.offbench("advise", FULL, "stencil", *settings(**values), *arguments).stdout

    def test_a_measured_point_gets_its_verdict(self):
        (verdict,) = [v for v in load_results(FULL)["verdicts"][:3] if v["scenario"] == "resident"]
        self.assertIn(f"Measured: {verdict['reason']}", self.advise("--scenario", "resident"))

    def test_other_points_are_predicted(self):
        self.assertIn("Predicted: the CPU wins", self.advise(height=8000, width=8000))
        inside = self.advise(height=4000, width=4000, steps=200)
        self.assertIn("Predicted: the GPU wins", inside)
        self.assertNotIn("outside the range", inside)
        self.assertIn("outside the range", self.advise(height="1e6", width="1e6"))

    def test_a_faster_link_helps_pinned_memory(self):
        question = ["--host-memory", "pinned", *settings(height=16384, width=16384)]
        self.assertIn("The CPU wins", self.advise(*question))
        self.assertIn("the GPU wins", self.advise(*question, "--link-gbs", 450))

    def test_refusals(self):
        self.refused("advise", FULL, "records", saying="no case of records")
        self.refused("advise", FULL, "stencil", "--set", "stepz=2", saying="did you mean 'steps'?")
        for content, saying in [
            ("", "isn't a result file"),
            (FULL.read_text()[:9999], "isn't a result file"),
            ("[]", "no schema_version"),
        ]:
            (self.folder / "bad.json").write_text(content)
            self.refused("advise", "bad.json", "stencil", saying=saying)
            self.refused("report", "bad.json", saying=saying)


class Report(CommandTest):
    def setUp(self):
        super().setUp()
        for python in (sys.executable, "/usr/bin/python3"):
            if (
                subprocess.run([python, "-c", "import matplotlib, jinja2"], capture_output=True, check=False).returncode
                == 0
            ):
                self.env = {"OFFBENCH_PYTHON": python}
                return
        self.skipTest("no Python here has matplotlib and Jinja2")

    def test_names_stay_text_and_failures_are_listed(self):
        run = load_results(RESULTS / "stencil-camera.json")
        run["context"]["label"] = "<script>alert(1)</script>"
        for entry in run["cases"] + run["verdicts"]:
            entry["params"]["input"] = "$\\frac{<b>$.png"
        run["cases"][0].update(status="wrong", reason="cell <3> is off")
        (self.folder / "run.json").write_text(json.dumps(run))
        self.offbench("report", "run.json", "--plots", "plots", env=self.env)
        page = (self.folder / "run.html").read_text()
        self.assertIn("The GPU wins at 1 of the 1 points", page)
        self.assertIn("cell &lt;3&gt; is off", page)
        self.assertNotRegex(page, "<script|<b>")
        self.assertEqual(set(re.findall(r'(?:src|href)="(#|[a-z]+)', page)), {"#", "data"})
        self.assertEqual(len(list((self.folder / "plots").iterdir())), 10)
        self.refused("report", "run.json", "--out", "run.json", saying="choose another name")

    def test_a_run_without_a_gpu(self):
        self.results("stencil", "--sweep", "width=8,64", "--variant", "serial", "--scenario", "resident")
        self.offbench("report", "run.json", "--out", "page.html", env=self.env)
        self.assertIn("No GPU was measured; serial/", (self.folder / "page.html").read_text())


if __name__ == "__main__":
    unittest.main()
