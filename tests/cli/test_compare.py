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

    def test_slow_downs_of_different_sizes_do_not_excuse_each_other(self):
        self.old["cases"], self.new["cases"] = self.old["cases"][:3], self.timed[:3]
        for case, factor in zip(self.timed, (10, 100, 1000)):
            scale(case, "median_s", "ci95_s", factor)
        self.assertEqual(len(self.lines("slower", code=1)), 3)

    def test_one_doubled_case_never_passes_however_noisy_its_samples(self):
        case = self.timed[5]
        case["median_s"] = 2 * self.old["cases"][5]["median_s"]
        case["ci95_s"] = [case["median_s"] / 3, case["median_s"] * 3]
        self.assertEqual(len(self.lines("slower", code=1)), 1)
        case["flags"].append("busy")
        self.assertIn("busy", *self.lines("not judged", code=4))
        self.assertIn("### offbench: 1 not judged", self.compare("--markdown", code=4).stdout)

    def test_where_many_cases_were_disturbed_none_is_judged_but_a_failure(self):
        self.change("omp/plain", 3)
        for case in self.timed[::3]:
            case["flags"] += ["busy"] * (case["variant"] != "omp/plain")
        self.assertEqual(self.lines("slower", code=4), [])
        self.timed[1].update(status="wrong")
        self.compare(code=1)

    def test_a_faster_variant_passes(self):
        self.change("cuda/fused", 0.5)
        self.assertTrue(self.lines("faster"))

    def move_threads(self, factor):
        for run, fork_join_s in ((self.old, 1e-6), (self.new, factor * 1e-6)):
            for case in run["cases"]:
                if case["variant"].startswith(("omp/", "pthreads/")):
                    case["fork_joins_s"] = [fork_join_s]

    def test_threads_that_moved_apart_explain_only_what_both_backends_suffer(self):
        self.move_threads(3.5)
        self.change("omp/plain", 2.5)
        self.assertTrue(all("omp/plain" in line for line in self.lines("slower", code=1)))
        self.change("pthreads/plain", 2.5)
        undecided = self.lines("not judged", code=4)
        self.assertTrue(any("cores had moved" in line and "omp/plain" in line for line in undecided))
        self.old, self.new = self.new, self.old
        self.assertEqual(self.lines("faster"), [])
        self.old, self.new = self.new, self.old
        self.move_threads(1.2)
        self.compare(code=1)

    def test_threads_that_moved_apart_explain_no_more_than_their_distance(self):
        self.move_threads(2)
        self.change("omp/plain", 5)
        self.change("pthreads/plain", 5)
        self.compare(code=1)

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

    def test_each_round_of_a_threaded_case_notes_its_fork_and_join(self):
        variants = [f"--variant={backend}/plain" for backend in ("serial", "pthreads")]
        run = self.results("stencil", "--no-search", *variants, "--set=width=8", "--set=threads=2", "--rounds=2")
        for case in run["cases"]:
            threaded = case["variant"] == "pthreads/plain"
            self.assertEqual(len(case.get("fork_joins_s", [])), len(case["medians_s"]) if threaded else 0)


if __name__ == "__main__":
    unittest.main()
