"""Particles placed by hand. One variant must give the answer worked out here, and all must pass the check."""

import random
import unittest

from deposit_support import DepositTest, charged, one_point
from support import settings


class Motion(DepositTest):
    def run_all(self, particles, nx, ny, **values):
        arguments = self.in_grid_units(particles, nx, ny)
        point = one_point(nx=nx, ny=ny, **values)
        self.offbench("check", "deposit", *point, *arguments, "--scenario", "resident", "--threads", 2)
        return charged(self.solve(*arguments, *settings(**values), variant="serial/tiles"))

    def test_one_particle(self):
        weights = {(1, 2): 0.375, (2, 2): 0.125, (1, 3): 0.375, (2, 3): 0.125}
        self.assertEqual(self.run_all([(1.25, 2.5)], 5, 5), weights)

    def test_each_edge_and_corner(self):
        # The upper edges of 33 nodes are the start of a tile of their own.
        places = [(x, y) for x in (0, 16, 32) for y in (0, 7, 20)]
        ones = dict.fromkeys(places, 1)
        self.assertEqual(self.run_all(places, 33, 21), ones)
        self.assertEqual(self.run_all([(x, y, 0, 0) for x, y in places], 33, 21, steps=2), ones)

    def test_landing_on_an_edge_is_not_leaving(self):
        particles = [(31, 3, 1, 0), (1, 5, -1, 0), (4, 15.5, 0, 0.5), (31, 15, 1.5, 0)]
        self.assertEqual(self.run_all(particles, 33, 17), {(32, 3): 1, (0, 5): 1, (4, 16): 1})

    def test_wrapping_from_just_below_zero_rounds_to_the_upper_edge(self):
        particles = [(0, 3, -1e-9, 0), (5, 0, 0, -1e-30), (0.25, 9, -0.5, 0)]
        expected = {(32, 3): 1, (5, 16): 1, (31, 9): 0.25, (32, 9): 0.75}
        self.assertEqual(self.run_all(particles, 33, 17, boundary="wrap"), expected)

    def test_all_leave(self):
        particles = [(x, y, 40, 0) for x in range(65) for y in range(17)]
        self.assertEqual(self.run_all(particles, 65, 17, steps=3), {})

    def test_jumps_over_several_tiles_and_periods(self):
        particles = [(1, 1, 50, 20), (100, 60, -1000, 0)]
        expected = {(101, 41): 1, ((100 - 2000) % 128, 60): 1}
        self.assertEqual(self.run_all(particles, 129, 65, boundary="wrap", steps=2), expected)

    def test_everything_rushes_into_one_tile(self):
        draw = random.Random(3)
        starts = [(draw.randrange(128), draw.randrange(128)) for _ in range(20000)]
        particles = [(x, y, (70 - x) / 4, (37 - y) / 4) for x, y in starts]
        self.assertEqual(self.run_all(particles, 129, 129, steps=4), {(70, 37): 20000})

    def test_one_within_the_domain(self):
        self.assertEqual(self.run_all([(-1, 0), (0, 9), (1, 1)], 5, 5), {(1, 1): 1})
        self.assertIn("2 of 3 particles lie outside", self.said)


if __name__ == "__main__":
    unittest.main()
