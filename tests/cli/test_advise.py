"""`advise`, on a recorded run."""

import json
import unittest

from support import RELEASED, CommandTest, load_results, settings


class Advise(CommandTest):
    def setUp(self):
        super().setUp()
        self.recorded = load_results(RELEASED)
        self.save("run.json", self.recorded)

    def advise(self, *arguments, **values):
        return self.offbench("advise", "run.json", "stencil", *settings(**values), *arguments).stdout

    def test_a_measured_point_gets_its_verdict(self):
        (verdict,) = [v for v in self.recorded["verdicts"][:3] if v["scenario"] == "resident"]
        self.assertIn(f"Measured: {verdict['reason']}", self.advise("--scenario", "resident"))

    def test_other_points_are_predicted(self):
        self.assertIn("Predicted: the CPU wins", self.advise(height=8000, width=8000))
        inside = self.advise(height=4000, width=4000, steps=200)
        self.assertIn("Predicted: the GPU wins", inside)
        self.assertNotIn("outside the range", inside)
        self.assertIn("outside the range", self.advise(height="1e6", width="1e6"))
        self.assertIn("outside the range", self.advise(height=40, width=400000, steps=200))

    def test_json_has_each_side_with_its_range_and_cause(self):
        advice = json.loads(self.advise("--json", height=8000, width=8000))
        self.assertEqual((advice["measured"], advice["winner"], advice["gpu"]["bound_by"]), (False, "cpu", "link"))
        for side in (advice["cpu"], advice["gpu"]):
            self.assertLess(side["range_s"][0], side["time_s"])
            self.assertLess(side["time_s"], side["range_s"][1])

    def test_a_faster_link_helps_pinned_memory(self):
        question = ["--host-memory", "pinned", *settings(height=16384, width=16384)]
        self.assertIn("The CPU wins", self.advise(*question))
        self.assertIn("the GPU wins", self.advise(*question, "--link-gbs", 450))

    def test_a_gpu_whose_memory_cannot_hold_the_problem_is_not_advised(self):
        self.assertIn("Predicted: the GPU wins", self.advise(height=50000, width=50000, steps=500))
        advice = self.advise(height=200000, width=200000, steps=500)
        self.assertRegex(advice, r"the CPU wins, since the problem needs \d+ GiB of GPU memory")
        advice = json.loads(self.advise("--json", height=200000, width=200000, steps=500))
        self.assertEqual((advice["winner"], advice["gpu"]), ("cpu", None))

    def test_refusals(self):
        self.refused("advise", "run.json", "records", saying="no case of records")
        self.refused("advise", "run.json", "stencil", "--set", "stepz=2", saying="did you mean 'steps'?")
        for two in ("--scenario=resident --scenario=round-trip", "--host-memory=pinned --host-memory=pageable"):
            self.refused("advise", "run.json", "stencil", *two.split(), saying="at a time")


if __name__ == "__main__":
    unittest.main()
