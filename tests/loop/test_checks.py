"""A loop's check passes what is right, and nothing else."""

import unittest

from support import BROKEN, CommandTest, settings

SOUND, SKIPS, ADDS, PEEKS, ZEROS, IDLE, EXPLODES, FLIPS, CANCELS, MARKERS, POINTS = range(11)
PADDED, SKIPS_MEMBER = 20, 21


class Checks(CommandTest):
    program = BROKEN

    def check(self, loop="pitfalls", code=0, variant="serial", **values):
        chosen = ["--variant", variant, "--scenario", "resident"]
        done = self.offbench("check", loop, *chosen, *settings(**{"n": 500, "steps": 1, **values}), code=code)
        return done.stdout + done.stderr

    def test_sound_loops_pass(self):
        for pitfall in (SOUND, FLIPS, CANCELS, MARKERS, PADDED):
            self.check(pitfall=pitfall, steps=2)
        self.offbench("check", "pitfalls", "--variant", "serial")  # with n=0 among its points

    def test_an_output_that_the_inputs_do_not_decide(self):
        for pitfall, saying in [
            (SKIPS, "sign[499] is left unwritten"),
            (ADDS, "field[0] is used before"),
            (PEEKS, "uses field or sign or note before"),
            (SKIPS_MEMBER, "note[2] is left unwritten"),
        ]:
            self.assertIn(saying, self.check(pitfall=pitfall, code=1))
        self.offbench("solve", "pitfalls", *settings(pitfall=SKIPS), "--output", "out.bin", code=1)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_reference_that_proves_nothing(self):
        self.assertIn("field is zero throughout", self.check(pitfall=ZEROS, code=2))
        self.assertIn("level is what it was at the start", self.check(pitfall=IDLE, code=2))
        self.assertIn("in level is infinite or NaN", self.check(pitfall=EXPLODES, steps=12, code=2))
        self.check(pitfall=EXPLODES, steps=3)

    def test_faults_that_a_loose_bound_would_hide(self):
        self.assertIn("the result is 0,", self.check(pitfall=CANCELS, planted=1, n=10**6, code=1))
        self.assertIn("field[0] has", self.check(pitfall=MARKERS, planted=1, code=1))
        self.assertIn("level[0] has", self.check(pitfall=FLIPS, planted=1, steps=2, code=1))

    def test_a_long_sum_is_right_in_order_or_in_vectors(self):
        long_rows = {"n": 2, "width": 2**21}  # in order, such a sum is 0.2% or more off
        for variant in self.variants("rows"):
            self.check("rows", variant=variant, **long_rows)
        self.assertIn("sum[0] has", self.check("rows", dropped=2**16, code=1, **long_rows))

    def test_pointers_in_the_data(self):
        self.assertIn("next holds pointers, at byte 8", self.check(pitfall=POINTS, code=2))

    def test_plain_c_means_the_same_on_every_backend(self):
        for variant in self.variants("dialect"):
            self.check("dialect", variant=variant, n=3001, steps=2)


if __name__ == "__main__":
    unittest.main()
