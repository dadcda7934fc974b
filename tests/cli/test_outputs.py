"""No command loses a file."""

import os
import resource
import signal
import subprocess
import unittest

from support import CommandTest, load_results, python_with

RUN = ["run", "stencil", "--sweep=width=8,16", "--variant=serial/plain", "--scenario=resident"]
HEADER = "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 4 4 4\nencoding: raw\ndata file: voxels.raw\n"


class Outputs(CommandTest):
    def read(self, name):
        return (self.folder / name).read_bytes()

    def names(self):
        return {path.name for path in self.folder.iterdir()}

    def test_a_reused_name_sets_the_old_files_aside(self):
        contents = []
        for _ in range(3):
            done = self.offbench(*RUN, "--out", "a.json", "--csv", "a.csv")
            contents.append((self.read("a.json"), self.read("a.csv")))
        self.assertIn("a.json was there already, and is now a.json.2", done.stderr)
        self.assertEqual([(self.read(f"a.json{n}"), self.read(f"a.csv{n}")) for n in (".1", ".2", "")], contents)
        self.assertEqual(len(self.names()), 6)

    def test_a_refused_run_leaves_the_old_file_where_it_is(self):
        self.offbench(*RUN, "--out", "a.json")
        before = self.read("a.json")
        self.offbench(*RUN, "--variant=nonsense", "--out", "a.json", code=2)
        self.assertEqual((self.names(), self.read("a.json")), ({"a.json"}, before))

    def test_a_link_stays_a_link(self):
        self.offbench(*RUN, "--out", "real.json")
        before = self.read("real.json")
        (self.folder / "latest.json").symlink_to("real.json")
        self.offbench(*RUN, "--out", "latest.json")
        self.assertEqual((self.read("real.json.1"), self.read("latest.json")), (before, self.read("real.json")))

    def test_a_forgotten_name_after_out_costs_no_result(self):
        for shard in (1, 2):
            self.offbench(*RUN, f"--shard={shard}/2", f"--out=part-{shard}.json")
        before = self.read("part-1.json")
        self.refused("merge", "--out", "part-1.json", "part-2.json", saying="is a shard")
        self.refused("report", "--out", "part-1.json", "part-2.json", saying="choose another name")
        (self.folder / "part-1.json").rename(self.folder / "first")
        self.refused("report", "--out", "first", "part-2.json", saying="choose another name")
        self.offbench("solve", "records", "--set=count=4", "--variant=serial", "--output=first")
        self.assertEqual(self.read("first.1"), before)

    def test_merge_sets_an_earlier_whole_aside_and_writes_a_csv(self):
        self.offbench(*RUN, "--out", "a.json")
        for _ in range(2):
            self.offbench("merge", "a.json", "--out", "all.json", "--csv", "all.csv")
        self.assertEqual(len(load_results(self.folder / "all.json.1")["cases"]), 2)
        self.assertEqual(len(self.read("all.csv").splitlines()), 3)

    def test_a_page_that_cannot_be_written_leaves_the_old_one(self):
        env = {"OFFBENCH_PYTHON": python_with("matplotlib", "jinja2")}
        self.offbench(*RUN, "--out", "a.json")
        (self.folder / "a.html").write_text("someone else's")
        self.offbench("report", "a.json", env=env)
        self.assertEqual(self.read("a.html.1"), b"someone else's")
        page = self.read("a.html")

        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (len(page) // 2, len(page) // 2))

        command, env = [self.program, "report", "a.json"], {**os.environ, **env}
        done = subprocess.run(
            command, cwd=self.folder, env=env, preexec_fn=limit_files, capture_output=True, check=False
        )
        self.assertNotEqual(done.returncode, 0)
        self.assertEqual((self.read("a.html"), self.names()), (page, {"a.json", "a.html", "a.html.1"}))

    def test_an_inputs_companion_is_no_output_and_counts_for_resume(self):
        self.require_formats("NRRD")
        (self.folder / "pair.nhdr").write_text(HEADER)
        (self.folder / "voxels.raw").write_bytes(bytes(range(64)))
        run = ["run", "frontier", "--input=pair.nhdr", "--variant=serial/plain", "--scenario=resident"]
        self.refused(*run, "--out=voxels.raw", saying="is part of the input")
        self.assertEqual(self.read("voxels.raw"), bytes(range(64)))
        self.offbench(*run, "--out=a.json")
        self.offbench(*run, "--out=a.json", "--resume")
        (self.folder / "voxels.raw").write_bytes(bytes(range(1, 65)))
        self.refused(*run, "--out=a.json", "--resume", saying="another input file")


if __name__ == "__main__":
    unittest.main()
