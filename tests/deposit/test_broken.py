"""The check can fail: each planted fault is caught, for its own reason."""

import unittest

from deposit_support import one_point
from support import BROKEN, CommandTest

FAULTS = {
    "only-the-ends": "the sum of all steps' grids has",
    "stale-between": "the sum of all steps' grids has",
    "lossy-excuse": "the sum of all steps' grids has",
    "leaking": "has a total charge of",
    "no-births": "the last grid has",
    "swapped-speeds": "not with the right positions and velocities",
}


class Broken(CommandTest):
    program = BROKEN

    def check(self, strategy, code, **values):
        arguments = ["--variant", f"serial/{strategy}", "--scenario", "resident", *one_point(**values)]
        return self.offbench("check", "deposit", *arguments, code=code).stdout

    def test_faults(self):
        point = {"particles": 20000, "steps": 3, "births": 2}
        self.assertIn("1 ok", self.check("sound", 0, **point))
        for strategy, reason in FAULTS.items():
            self.assertIn(reason, self.check(strategy, 1, **point), strategy)

    def test_coarse_weights_at_a_large_size(self):
        self.check("coarse", 0, particles=1000, move="off", distribution="point")
        self.assertIn("the last grid has", self.check("coarse", 1, particles="1e6", move="off", distribution="point"))
        # Each node of this grid is within its bound, and their noise gives the variant away.
        uniform = {"particles": "1e6", "move": "off", "nx": 16, "ny": 16}
        self.assertIn("the weights are too coarse", self.check("coarse", 1, **uniform))
        self.check("sound", 0, **uniform)

    def test_sums_that_are_too_narrow(self):
        point = {"particles": 200000, "move": "off", "distribution": "point"}
        self.assertIn("the last grid has", self.check("overflowing", 1, **point))
        self.assertIn("the last grid has", self.check("float-sums", 1, **point))
        self.assertIn("1 inexact", self.check("lossy", 0, **point))


if __name__ == "__main__":
    unittest.main()
