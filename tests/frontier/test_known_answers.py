"""Public scans, against answers computed apart from this project with SciPy.

Every variant solves the smaller scan. On the larger that takes minutes, so it needs OFFBENCH_SLOW_TESTS=1.
"""

import os
import unittest

from support import data_folder
from volumes import VolumeTest

VOLUMES = data_folder() / "volumes"
SLOW = os.environ.get("OFFBENCH_SLOW_TESTS") == "1"


class KnownAnswers(VolumeTest):
    def test_brain(self):
        files = ["--input", VOLUMES / "brain1_image.nrrd", "--seeds", VOLUMES / "brain1_seeds.nrrd"]
        solve = self.solve_everywhere if SLOW else self.solve
        for neighbours, answer in {6: (7555, 3772386223), 18: (8193, 3047972090), 26: (8222, 2977457453)}.items():
            with self.subTest(neighbours):
                labels, distances = solve(*files, neighbours=neighbours)
                self.assertEqual((labels.count(1), sum(distances)), answer)

    def test_three_labels(self):
        files = ["--input", VOLUMES / "image3d_sub.nii.gz", "--seeds", VOLUMES / "image3d_seeds.nii.gz"]
        labels, distances = self.solve_everywhere(*files)
        self.assertEqual([labels.count(label) for label in (1, 2, 3)], [234259, 37798, 63943])
        self.assertEqual(sum(distances), 813628600)


if __name__ == "__main__":
    unittest.main()
