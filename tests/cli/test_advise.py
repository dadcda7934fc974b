"""`advise`, on a recorded run."""

import json
import unittest

from support import RECORDED, RELEASED, CommandTest, load_results, settings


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

    def test_the_file_alone_gives_each_workloads_answer_in_few_short_lines(self):
        record = RECORDED["quick-1"]
        printed = self.offbench("advise", record, "--price=cpu=1,gpu=4").stdout
        answers = printed.strip().split("\n\n")
        self.assertGreaterEqual(len(answers), 5)
        for answer in answers:
            self.assertRegex(answer, r"^\S+.*: Copies included, the GPU .*\n(.*\n)*  gain (.*\n)*  why (.*\n)*  cost ")
            self.assertLess(len(answer.splitlines()), 20)
        self.assertLessEqual(max(map(len, printed.splitlines())), 120)

    def test_where_the_gpu_never_pays_it_names_the_size_at_which_steps_were_tried(self):
        answers = json.loads(self.offbench("advise", RECORDED["examples"], "--json").stdout)["answers"]
        (answer,) = [each for each in answers if each["workload"] == "histogram"]
        verdicts = load_results(RECORDED["examples"])["verdicts"]
        points = [v["params"] for v in verdicts if (v["workload"], v["scenario"]) == ("histogram", "round-trip")]
        largest, (steps, n) = max(p["n"] for p in points), max((p["steps"], p["n"]) for p in points)
        self.assertIn(f"up to n={largest:,} and, at n={n:,}, steps={steps}.", answer["lines"][0]["text"])

    def test_answers_are_ranked_and_quote_their_verdicts(self):
        record = RECORDED["quick-1"]
        answers = json.loads(self.offbench("advise", record, "--json").stdout)["answers"]
        speedups = [answer["speedup"] for answer in answers]
        self.assertEqual(speedups, sorted(speedups, reverse=True))
        verdicts = {verdict["gpu_case"]: verdict for verdict in load_results(record)["verdicts"]}
        for answer in answers:
            for key in ("params", "scenario", "host_memory", "winner", "speedup"):
                self.assertEqual(answer[key], verdicts[answer["gpu"]["case"]][key])

    def test_a_price_gives_each_sides_cost(self):
        advice = json.loads(self.advise("--json", "--price=gpu=36,cpu=3.6", height=8000, width=8000))
        self.assertAlmostEqual(advice["cpu"]["cost"] / advice["cpu"]["time_s"], 0.001, places=7)
        self.assertAlmostEqual(advice["gpu"]["cost"] / advice["gpu"]["time_s"], 0.01, places=6)
        self.assertRegex(self.advise("--price=cpu=1,gpu=2"), r"Cost: [\d,]+ runs cost [\s\S]* cheaper\s+from")
        self.assertNotIn("cost", self.advise("--json") + self.advise().lower())
        for price in ("cpu=1", "cpu=1,gpu=0", "cpu=$1,gpu=$2", "cpu=1,gpu=2,cpu=3", "1,2", "cpu=1,gpu=inf", ""):
            self.refused("advise", "run.json", "--price", price, saying="cpu=0.7,gpu=4.5")

    def test_refusals(self):
        self.refused("advise", "run.json", "--set", "steps=2", saying="name its workload")
        self.refused("advise", "run.json", "records", saying="no case of records")
        self.refused("advise", "run.json", "stencil", "--set", "stepz=2", saying="did you mean 'steps'?")
        for two in ("--scenario=resident --scenario=round-trip", "--host-memory=pinned --host-memory=pageable"):
            self.refused("advise", "run.json", "stencil", *two.split(), saying="at a time")


if __name__ == "__main__":
    unittest.main()
