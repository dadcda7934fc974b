"""`run --shard`, `merge`, and scripts/slurm against a stand-in for sbatch."""

import os
import subprocess
import unittest

from support import RELEASED, SOURCE, CommandTest, load_results

RUN = ["stencil", "--sweep", "width=8,16,24", "--variant", "serial", "--scenario", "resident"]

# Runs the job at once, for each index of its array.
SBATCH = """#!/usr/bin/env bash
echo "$*" >>sbatch.log
last=1
for (( ; $#; )); do
    case $1 in --array=1-*) last=${1#*-*-*-} ;; /dev/stdin) shift && break ;; esac
    shift
done
cat >job.sh
for ((i = 1; i <= last; i++)); do SLURM_ARRAY_TASK_ID=$i bash job.sh "$@" >&2; done
echo 7
"""


class Shards(CommandTest):
    def submit(self, *arguments):
        (self.folder / "sbatch").write_text(SBATCH)
        (self.folder / "sbatch").chmod(0o755)
        command = [SOURCE / "scripts" / "slurm", "-p", self.program, *arguments]
        env = {**os.environ, "PATH": f"{self.folder}:{os.environ['PATH']}"}
        subprocess.run(command, cwd=self.folder, env=env, check=True, capture_output=True)
        return (self.folder / "sbatch.log").read_text().splitlines()

    def test_parts_make_a_whole_and_nothing_else_does(self):
        (self.folder / "set up.sh").write_text("export OMP_SEEN=yes")
        label = "$(touch oops) 'a'"
        array, merge = self.submit(
            "-n", "2", "-o", "out", "-s", "set up.sh", "--gres=gpu:1", "--time=5", "--", *RUN, "--label", label
        )
        self.assertIn("--gres=gpu:1 --time=5 --array=1-2", array)
        self.assertRegex(merge, "--time=5 .*--dependency=afterany:7")
        self.assertNotIn("--gres", merge)
        first, second, whole = (load_results(self.folder / "out" / f"{n}.json") for n in ("part-1", "part-2", "merged"))
        self.assertEqual((whole["context"]["label"], whole["context"]["environment"]["OMP_SEEN"]), (label, "yes"))

        widths = [{case["params"]["width"] for case in part["cases"]} for part in (first, second)]
        self.assertTrue(all(widths) and widths[0].isdisjoint(widths[1]))
        self.assertEqual(sorted(verdict["params"]["width"] for verdict in whole["verdicts"]), [8, 16, 24])
        self.assertCountEqual(whole["cases"], first["cases"] + second["cases"])
        self.assertTrue(whole["context"]["finished"])

        self.assertIn(
            "shard 2/2 is missing", self.offbench("merge", "out/part-1.json", "--out", "a.json", code=1).stderr
        )
        self.assertEqual(load_results(self.folder / "a.json")["context"]["missing_shards"], [2])
        self.refused("merge", "out/part-1.json", "out/part-1.json", "--out", "b.json", saying="shard 1")
        second["context"]["cpu"]["name"] = "another"
        self.refused("merge", "out/part-1.json", self.save("far.json", second), "--out", "b.json", saying="another CPU")
        self.assertFalse((self.folder / "b.json").exists())

    def test_the_order_of_keys_splits_no_line(self):
        run = load_results(RELEASED)
        self.offbench("merge", self.save("run.json", run), "--out", "as-written.json")
        for verdict in run["verdicts"][::2]:
            verdict["params"] = dict(sorted(verdict["params"].items()))
        self.offbench("merge", self.save("run.json", run), "--out", "reordered.json")
        lines = [load_results(self.folder / f"{name}.json")["break_evens"] for name in ("as-written", "reordered")]
        self.assertTrue(lines[0])
        self.assertEqual(*lines)

    def test_a_shard_is_resumed_as_that_shard(self):
        self.offbench("run", *RUN, "--shard", "2/2", "--out", "part.json")
        before = load_results(self.folder / "part.json")
        self.refused("run", "--resume", "--shard", "1/2", "--out", "part.json", saying="another --shard")
        self.offbench("run", "--resume", "--out", "part.json")
        self.assertEqual(load_results(self.folder / "part.json")["cases"], before["cases"])

    def test_bad_shards_are_refused(self):
        for shard in ("0/2", "3/2", "2", "a/b"):
            self.refused("run", *RUN, "--shard", shard, saying="--shard")


if __name__ == "__main__":
    unittest.main()
