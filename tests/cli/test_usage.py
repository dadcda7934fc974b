"""Exit codes and messages for what can't be done."""

import unittest

from support import CommandTest, settings

NO_OFFLOAD = {"OMP_TARGET_OFFLOAD": "disabled"}
TINY = ["stencil", *settings(height=9, width=9, steps=2)]


class Usage(CommandTest):
    def test_a_mistyped_name_gets_the_nearest(self):
        for arguments, nearest in [
            (["chek"], "check"),
            (["run", "stencl"], "stencil"),
            (["run", "--set", "hieght=3"], "height"),
            (["run", "stencil", "--set", "boundary=warp"], "wrap"),
            (["run", "--scenario", "roundtrip"], "round-trip"),
            (["run", "--sweeep", "width=3"], "--sweep"),
            (["check", "stencil", "--variant", "serial/fuse"], "serial/fused"),
            (["check", "--require-backend", "cude"], "cuda"),
        ]:
            with self.subTest(arguments):
                self.refused(*arguments, saying=f"did you mean '{nearest}'?")

    def test_bad_usage_exits_2_and_writes_nothing(self):
        for arguments, saying in [
            ([], "name a command"),
            (["run", "--set", "steps"], "KEY=VALUE"),
            (["run", "--set", "steps=0"], "outside the range"),
            (["run", "--threads", "many"], "isn't a count"),
            (["run", "--out"], "--out takes FILE.json"),
            (["run", "--budget", "-1"], "above 0"),
            (["run", "--sweep", "steps=8..2"], "a range goes"),
            (["run", "--sweep", "steps=1,2", "--set", "steps=1"], "both set and swept"),
            (["run", "stencil", *[f"--sweep={key}=1..1e9" for key in ("steps", "height", "width")]], "more than 4096"),
            (["run", "--resume"], "--out"),
            (["run", "stencil", "--set", "header=yes"], "needs --input"),
            (["run", "--out", "a", "--csv", "./a"], "both --out and --csv"),
            (["check", "--suite", "full"], "`check` takes no --suite"),
            (["doctor", "stencil"], "takes no argument"),
            (["solve", "stencil"], "--output"),
        ]:
            with self.subTest(arguments):
                self.refused(*arguments, saying=saying)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_an_impossible_size_is_refused_before_any_work(self):
        for side in ("1e6", "2^40"):
            for command in ("run", "check"):
                done = self.offbench(command, "stencil", *settings(height=side, width=side), code=2)
                self.assertRegex(done.stderr, r"needs (over )?\d+ bytes .* of host memory, and \d+ .* are free")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_sweep_skips_what_does_not_fit(self):
        arguments = ["--sweep", "height=4,1e15", "--set", "width=4", "--variant", "serial/plain"]
        small, huge = self.results("stencil", *arguments, "--scenario", "resident")["cases"]
        self.assertEqual((small["status"], huge["status"]), ("ok", "skipped"))
        self.assertIn("bytes", huge["reason"])

    def test_requirements_exit_3(self):
        self.offbench("check", *TINY, "--require-gpu", code=3, env=NO_OFFLOAD)
        self.offbench("check", *TINY, "--require-gpu", "--variant", "cuda", code=3, env=NO_OFFLOAD)
        self.offbench("check", *TINY, "--require-gpu", "--variant", "serial", env=NO_OFFLOAD)
        for name, backend in self.backends().items():
            code = 0 if backend["built"] else 3
            self.offbench("check", *TINY, "--variant", "serial", "--require-backend", name, code=code)
            if backend["device"] == "host-offload":
                self.offbench("check", *TINY, "--variant", name, "--require-gpu", code=3)

    def test_a_selection_that_cannot_run_is_empty(self):
        self.offbench("check", *TINY, "--variant", "cuda", code=2, env=NO_OFFLOAD)

    def test_list_doctor_and_help(self):
        listed = self.offbench("list", env=NO_OFFLOAD).stdout
        self.assertIn("boundary=clamp", listed)
        self.assertRegex(listed, "cuda: (not built|OMP_TARGET_OFFLOAD=disabled)")
        findings = self.offbench("doctor").stdout
        self.assertRegex(findings, r"CPU +copy [\d.]+ GB/s")
        self.assertRegex(findings, r"\nFiles\n(  \S+ +(yes|no: .+)\n)+\n")
        self.assertIn("--sweep", self.offbench("run", "--help").stdout)
        self.assertIn("solve", self.offbench("--help").stdout)


if __name__ == "__main__":
    unittest.main()
