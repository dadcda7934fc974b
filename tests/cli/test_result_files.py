"""Who reads result files: every command, an earlier release's files too, and Google Benchmark's compare.py."""

import gzip
import json
import subprocess
import unittest
from pathlib import Path

from support import RELEASED, CommandTest, load_results, python_with

COMPARE_PY = Path("/usr/share/benchmark/compare.py")


class ResultFiles(CommandTest):
    def test_a_released_file_opens_whole(self):
        (self.folder / "old.json").write_bytes(gzip.decompress(RELEASED.read_bytes()))
        self.offbench("merge", "old.json", "--out", "new.json")
        old, new = load_results(RELEASED), load_results(self.folder / "new.json")
        for key in ("cases", "benchmarks", "verdicts", "ratios"):
            self.assertEqual(len(new[key]), len(old[key]))
            self.assertEqual(sorted(map(json.dumps, new[key])), sorted(map(json.dumps, old[key])))
        self.assertEqual({key: new["context"][key] for key in old["context"]}, old["context"])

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
