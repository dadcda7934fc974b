"""bench/peers on a tiny input: SciPy is raced and held to our answer, and shows in the report."""

import subprocess
import unittest

from support import SOURCE, CommandTest, load_results, python_with


class Peers(CommandTest):
    def test_a_peer_is_raced_and_a_missing_one_is_named(self):
        python = python_with("numpy", "scipy", "matplotlib", "jinja2")
        sizes = [word for name in ("nx", "ny", "nz", "count") for word in ("--sweep", f"{name}=4")]
        self.results("frontier", "records", *sizes, "--variant", "serial/plain", "--scenario", "resident")
        command = [python, "-B", SOURCE / "bench" / "peers", "run.json", "--small", "--offbench", self.program]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        peers = {peer["name"]: peer for peer in load_results(self.folder / "run.json")["peers"]}
        self.assertEqual((peers["SciPy"]["status"], peers["serial/buckets"]["own"]), ("ok", True))
        self.assertIn(peers["CUB"]["status"], ("ok", "skipped"))
        self.offbench("report", "run.json", env={"OFFBENCH_PYTHON": python})
        page = (self.folder / "run.html").read_text()
        self.assertIn("<strong>Against the peers", page)
        self.assertEqual("Peer CUB" in page, peers["CUB"]["status"] == "skipped")


if __name__ == "__main__":
    unittest.main()
