"""Who reads result files: every command, an earlier release's files too, and Google Benchmark's compare.py."""

import gzip
import json
import re
import subprocess
import unittest
from pathlib import Path

from support import RECORDED, RELEASED, CommandTest, load_results, python_with

COMPARE_PY = Path("/usr/share/benchmark/compare.py")


class ResultFiles(CommandTest):
    def test_a_released_file_opens_whole(self):
        for path in (RELEASED, RECORDED["heat"], RECORDED["stencil"]):
            self.offbench("merge", path, "--out", "new.json")
            old, new = load_results(path), load_results(self.folder / "new.json")
            for key in ("cases", "benchmarks", "verdicts", "ratios", "peers"):
                self.assertEqual(sorted(map(json.dumps, new[key])), sorted(map(json.dumps, old.get(key, []))))
            context = {**new["context"]["parts"][0], **new["context"]}
            self.assertEqual({key: context[key] for key in old["context"]}, old["context"])
            self.assertEqual(new["pictures"], old.get("pictures", {}))
        crossings = [crossing for line in new["break_evens"] for crossing in line["crossings"]]
        self.assertEqual(len(crossings), sum(len(line["crossings"]) for line in old["break_evens"]))
        for c in crossings:
            low, high = c["threshold_ci95"]
            self.assertTrue(c["below"]["at"] <= low <= c["threshold"] <= high <= c["above"]["at"])

    def test_a_damaged_value_is_refused_with_its_place(self):
        for place, value in [
            ("cases[0].params.width", "text"),
            ("cases[1].params.threads", 0),
            ("cases[2].phases_s.compute", -1),
            ("cases[0].ci95_s", [2, 1]),
            ("verdicts[0].host_memory", "text"),
            ("verdicts[0].speedup", "fast"),
            ("ratios[0].scenario", None),
            ("context.selection.workloads[0]", 0),
            ("context.shard", [3, 2]),
        ]:
            run = parent = load_results(RELEASED)
            run["benchmarks"] = []
            *path, last = (int(key) if key.isdigit() else key for key in re.findall(r"\w+", place))
            for key in path:
                parent = parent[key]
            parent[last] = value
            self.save("bad.json", run)
            for command in (
                ["advise", "bad.json", "stencil"],
                ["report", "bad.json"],
                ["run", "--resume", "--out=bad.json"],
            ):
                self.refused(*command, saying=f"bad.json is damaged: {place} ")

    def test_line_ends_do_not_matter_and_another_encoding_is_named(self):
        text = gzip.decompress(RELEASED.read_bytes()).decode()
        answers = set()
        for end in ("\n", "\r\n"):
            (self.folder / "run.json").write_bytes(text.replace("\n", end).encode())
            answers.add(self.offbench("advise", "run.json", "stencil").stdout)
        self.assertEqual(len(answers), 1)
        for encoding in ("utf-8-sig", "utf-16"):
            (self.folder / "run.json").write_text(text, encoding=encoding)
            self.refused("advise", "run.json", "stencil", saying="UTF-8 without a byte-order mark")

    def test_bad_files_are_refused_with_the_cause(self):
        run = load_results(RELEASED)
        self.save("good.json", run)
        for content, saying in [
            ("", "isn't a result file"),
            (json.dumps(run)[:9999], "isn't a result file"),
            ('{"context": {}, "benchmarks": []}', "no schema_version"),
            ('{"schema_version": 2}', "has schema version 2"),
            ('{"schema_version": 1}', "has no list of"),
        ]:
            (self.folder / "bad.json").write_text(content)
            for command in (
                ["advise", "bad.json", "stencil"],
                ["report", "bad.json"],
                ["compare", "bad.json", "good.json"],
                ["merge", "bad.json", "--out", "all.json"],
                ["run", "--cases-from", "bad.json"],
            ):
                self.refused(*command, saying=saying)
        self.refused("merge", "good.json", "--out", "all.json.gz", saying="gzip the file afterwards")
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"good.json", "bad.json"})

    @unittest.skipUnless(COMPARE_PY.exists(), "libbenchmark-tools isn't installed")
    def test_google_benchmarks_compare_reads_ours(self):
        python = python_with("scipy")
        run = self.results("stencil", "--sweep", "width=8", "--variant", "serial/plain", "--scenario", "resident")
        for row in run["benchmarks"]:
            row["real_time"] *= 2
        command = [python, COMPARE_PY, "-d", "change.json", "benchmarks", "run.json", self.save("slow.json", run)]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        changes = {entry["name"]: entry for entry in json.loads((self.folder / "change.json").read_text())}
        for measurement in changes[run["cases"][0]["name"]]["measurements"]:
            self.assertAlmostEqual(measurement["time"], 1)


if __name__ == "__main__":
    unittest.main()
