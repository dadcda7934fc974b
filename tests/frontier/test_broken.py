"""Writing distance and label separately gives right distances and wrong labels, and the check sees it."""

import re
import unittest

from support import BROKEN, CommandTest, settings

SMALL = ["solve", "frontier", *settings(nx=20, ny=20, nz=20), "--output", "labels.npy", "--threads", 1]


class Broken(CommandTest):
    program = BROKEN

    def test_separate_writes_pair_a_distance_with_another_seeds_label(self):
        done = self.offbench(*SMALL, "--variant", "serial/two-words", code=1)
        found = re.search(r"has label (\d+) at distance (\d+) instead of label (\d+) at (\d+)", done.stdout)
        label, distance, right_label, right_distance = found.groups()
        self.assertEqual(distance, right_distance)
        self.assertNotEqual(label, right_label)

    def test_the_same_code_passes_when_nothing_comes_between_the_writes(self):
        self.offbench(*SMALL, "--variant", "serial/plain")


if __name__ == "__main__":
    unittest.main()
