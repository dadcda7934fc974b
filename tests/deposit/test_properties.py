"""What must hold for any particles. Fixed-point sums make each of these exact."""

import random
import unittest

from deposit_support import DepositTest, charged, one_point
from support import settings


def total(grid):
    return sum(map(sum, grid))


class Properties(DepositTest):
    def fixed_point(self, *strategies):
        """One variant of each strategy on each kind of processor."""
        backends = ("pthreads", "omp-target", "cuda")
        wanted = {f"{backend}/{strategy}" for backend in backends for strategy in strategies}
        return sorted(wanted.intersection(self.variants("deposit")))

    def test_charge_is_conserved(self):
        for seed, distribution in enumerate(("uniform", "beam", "point")):
            point = settings(particles=5003, births=7, steps=11, speed=3, distribution=distribution)
            grid = self.solve(*point, *settings(boundary="wrap"), "--seed", seed)
            self.assertEqual(total(grid), 5003 + 7 * 11)

    def test_shuffling_and_strategy_change_nothing(self):
        draw = random.Random(1)
        particles = [
            (draw.uniform(0, 40), draw.uniform(0, 22), draw.gauss(0, 2), draw.gauss(0, 2)) for _ in range(3001)
        ]
        expected = self.solve(*self.in_grid_units(particles, 41, 23), *settings(steps=3))
        self.assertTrue(0 < total(expected) < len(particles))
        for variant in self.fixed_point("plain", "private", "gather", "tiles", "delta", "windows"):
            draw.shuffle(particles)
            grid = self.solve(*self.in_grid_units(particles, 41, 23), *settings(steps=3), variant=variant)
            self.assertEqual(grid, expected, variant)

    def test_delta_equals_a_fresh_deposit_after_1000_steps(self):
        point = settings(particles=500, nx=20, ny=21, steps=1000, moving=0.7, births=1, speed=0.03)
        fresh = self.solve(*point, variant="serial/plain")
        self.assertGreater(total(fresh), 300)
        for variant in self.fixed_point("delta"):
            self.assertEqual(self.solve(*point, variant=variant), fresh, variant)

    def test_windows_sorts_again_only_when_particles_have_drifted(self):
        for variant in self.fixed_point("windows"):
            for speed, sorts in ((0.1, False), (14, True)):
                point = settings(particles=31000, nx=250, ny=250, steps=13, speed=speed, distribution="beam")
                run = self.results("deposit", *point, "--variant", variant, "--scenario", "resident", "--no-search")
                (case,) = run["cases"]
                self.assertEqual(case["status"], "ok")
                # A step has one barrier, and a sort has more.
                self.assertEqual(case["counts"]["barriers"] > 13, sorts, variant)

    def test_a_team_carries_when_its_sums_wrap(self):
        # So many that each team of a large GPU gets more than 32 bits hold, with its grid whole and in halves.
        variants = [word for name in self.fixed_point("private", "windows") for word in ("--variant", name)]
        for nx, ny in ((20, 20), (50, 300), (257, 301)):
            point = one_point(particles=3_000_001, nx=nx, ny=ny, move="off", distribution="point")
            self.offbench("check", "deposit", *point, *variants, "--scenario", "resident", "--threads", 2)

    def test_point_lies_at_no_round_fraction(self):
        grid = charged(self.solve(*settings(particles=21000, move="off", distribution="point")))
        expected = {(24, 149): 4000, (25, 149): 2000, (24, 150): 10000, (25, 150): 5000}
        self.assertEqual({node: round(charge) for node, charge in grid.items()}, expected)

    def test_too_much_is_refused_at_once(self):
        solve = ["solve", "deposit", "--output", "grid.npy"]
        self.refused(*solve, *settings(particles="1e12"), saying="needs")
        self.refused(*solve, *settings(births="1e12", steps="1e12"), saying="more than 2^42")
        self.refused(*solve, *settings(nx="1e6", ny="1e6"), saying="more than 2^29 nodes")
        self.refused(*solve, *settings(nx=1), saying="nx")
        self.refused(*solve, *settings(domain="0,1,0,1"), saying="there is no --input")


if __name__ == "__main__":
    unittest.main()
