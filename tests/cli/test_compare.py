"""`compare`, on a recorded run with known changes; and `run --cases-from`."""

import copy
import math
import random
import unittest

from support import RELEASED, CommandTest, load_results


def scale(entry, value, interval, factor):
    entry[value] *= factor
    entry[interval] = [end * factor for end in entry[interval]]


class Compare(CommandTest):
    def setUp(self):
        super().setUp()
        self.old = load_results(RELEASED)
        self.old["benchmarks"] = []
        self.new = copy.deepcopy(self.old)
        self.timed = [case for case in self.new["cases"] if case["status"] == "ok"]
        chance = random.Random(1)
        for case in self.timed:
            scale(case, "median_s", "ci95_s", math.exp(chance.gauss(0, 0.04)))

    def compare(self, *arguments, code=0):
        files = self.save("old.json", self.old), self.save("new.json", self.new)
        return self.offbench("compare", *files, *arguments, code=code)

    def lines(self, outcome, *arguments, code=0):
        return [line for line in self.compare(*arguments, code=code).stdout.splitlines() if line.startswith(outcome)]

    def change(self, variant, factor):
        for case in self.timed:
            if case["variant"] == variant:
                scale(case, "median_s", "ci95_s", factor)

    def test_noise_passes_and_so_does_another_order_of_keys(self):
        for case in self.new["cases"]:
            case["params"] = dict(sorted(case["params"].items()))
        done = self.compare()
        self.assertRegex(done.stdout, r"\d+ unclear, \d+ same\.")
        self.assertEqual(done.stderr, "")

    def test_a_slower_variant_fails_and_is_the_only_one_named(self):
        self.change("cuda/fused", 2)
        slower = self.lines("slower", code=1)
        self.assertEqual(len(slower), sum(case["variant"] == "cuda/fused" for case in self.timed))
        self.assertTrue(all("cuda/fused" in line for line in slower))
        self.compare("--threshold", 150)

    def test_a_faster_variant_passes(self):
        self.change("cuda/fused", 0.5)
        self.assertTrue(self.lines("faster"))

    def test_a_failed_or_vanished_case_fails_unless_the_search_chose_it(self):
        gone = self.new["cases"].pop(0)
        self.assertEqual(len(self.lines("vanished", code=1)), 1)
        self.old["cases"][0]["searched"] = "scan"
        self.compare()
        self.new["cases"].append({**gone, "status": "wrong", "median_s": None, "reason": "cell 3 is off"})
        (line,) = self.lines("failed", code=1)
        self.assertIn("cell 3 is off", line)

    def test_ratios_ignore_times(self):
        self.change("cuda/fused", 2)
        self.compare("--ratios")
        for ratio in self.new["ratios"]:
            scale(ratio, "ratio", "ratio_ci95", 0.5 if ratio["strategy"] == "patch" else 1)
        self.assertTrue(all("patch" in line for line in self.lines("slower", "--ratios", code=1)))

    def test_markdown_keeps_names_as_text_and_warns_of_another_machine(self):
        self.new["context"]["cpu"]["name"] = "another"
        self.new["cases"][0].update(status="crashed", median_s=None, reason="a|b `<img>`\n@all")
        done = self.compare("--markdown", code=1)
        self.assertIn("### offbench: 1 failed", done.stdout)
        self.assertIn("crashed: a b  <img>  @all` |\n", done.stdout)
        for text in (done.stdout, done.stderr):
            self.assertIn("machines differ in their CPU", text)


class CasesFrom(CommandTest):
    def test_it_repeats_the_cases_and_the_rounds(self):
        old = self.results("stencil", "--sweep", "width=8,24", "--variant", "serial/plain", "--rounds", 3)
        self.save("old.json", old)
        new = self.results("--cases-from", "old.json")
        self.assertEqual([case["name"] for case in new["cases"]], [case["name"] for case in old["cases"]])
        self.assertEqual({len(case["medians_s"]) for case in new["cases"]}, {3})
        self.offbench("compare", "old.json", "run.json", "--threshold", 100000)
        self.refused("run", "--cases-from", "old.json", "--suite", "full", saying="decides the parameters")


if __name__ == "__main__":
    unittest.main()
