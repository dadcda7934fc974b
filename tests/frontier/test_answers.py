"""Small volumes whose answers follow from the definition, on every variant."""

import unittest
from math import inf, nan

from support import read_npy, settings
from volumes import QUIET, VolumeTest


class Answers(VolumeTest):
    def test_only_axes_longer_than_one_set_the_unit_of_length(self):
        files = self.write((3, 1, 1), [0, 1, 2], {0: 7})
        # The levels are 0, 2048 (rounded up from a half) and 4095.
        self.assertEqual(self.solve_everywhere(*files, spacing="1,1,4"), [[7, 7, 7], [0, 2058, 4115]])

    def test_unequal_spacing_in_a_constant_volume(self):
        files = self.write((2, 2, 2), [5] * 8, {0: 1})
        # 10 times the lengths of (1, 1.25, 3) along each set of axes, rounded; 12.5 goes up.
        for neighbours, distances in {
            6: [0, 10, 13, 23, 30, 40, 43, 53],
            18: [0, 10, 13, 16, 30, 32, 33, 43],
            26: [0, 10, 13, 16, 30, 32, 33, 34],
        }.items():
            with self.subTest(neighbours):
                found = self.solve_everywhere(*files, spacing="2,2.5,6", neighbours=neighbours)
                self.assertEqual(found, [[1] * 8, distances])

    def test_a_tie_goes_to_the_lowest_label_from_either_side(self):
        files = self.write((1, 1, 17), [0] * 17, {0: 65535, 8: 32768, 16: 65534})
        labels, distances = self.solve_everywhere(*files)
        self.assertEqual(labels, [65535] * 4 + [32768] * 9 + [65534] * 4)
        self.assertEqual(distances, [0, 10, 20, 30, 40, 30, 20, 10] * 2 + [0])

    def test_a_seed_walled_in_labels_only_itself(self):
        wall = [max(abs(i % 5 - 2), abs(i // 5 % 5 - 2), abs(i // 25 - 2)) == 1 for i in range(125)]
        files = self.write((5, 5, 5), [nan if each else 1 for each in wall], {62: 9})
        labels, distances = self.solve_everywhere(*files, neighbours=26)
        self.assertEqual(labels, [0] * 62 + [9] + [0] * 62)
        self.assertEqual(distances, [inf] * 62 + [0] + [inf] * 62)

    def test_a_diagonal_move_passes_between_walls(self):
        files = self.write((2, 2), [1, nan, nan, 1], {0: 3})
        self.assertEqual(self.solve_everywhere(*files), [[3, 0, 0, 3], [0, inf, inf, 14]])
        self.assertEqual(read_npy(self.folder / "labels.npy")[0], (1, 2, 2))
        self.assertEqual(self.solve(*files, neighbours=6)[0], [3, 0, 0, 0])

    def test_a_maze_whose_path_visits_most_voxels(self):
        # Diagonal walls leave staircases, and a gap at alternate ends of each wall joins them.
        side = 30
        values = [nan if (i % side + i // side) % 3 == 2 else 0 for i in range(side * side)]
        for number, diagonal in enumerate(range(2, 2 * side - 2, 3)):
            x = min(diagonal, side - 1)
            values[(diagonal - x) * side + x if number % 2 else x * side + diagonal - x] = 0
        _, distances = self.solve_everywhere(*self.write((side, side), values, {0: 1}), neighbours=6)
        self.assertEqual(distances.count(inf), sum(value != 0 for value in values))
        self.assertGreater(max(each for each in distances if each < inf) / 10, 0.6 * side * side)

    def test_tiles_of_every_shape_with_narrow_and_wide_labels(self):
        # Further seeds have 16-bit labels, which leave a tile the least room for distances.
        for nx, ny, nz, neighbours in [(2100, 1, 1, 6), (70, 1, 67, 18), (2, 2, 300, 26), (150, 3, 2, 6)]:
            for seeded in (0, 0.004):
                point = settings(nx=nx, ny=ny, nz=nz, neighbours=neighbours, seeded=seeded, stride=4000, steps=2)
                with self.subTest(point):
                    options = ["--variant", "*/tiles", "--scenario", "resident", "--threads", 2]
                    self.offbench("check", "frontier", *point, *options, env=QUIET)

    def test_the_generated_maze_is_one_corridor(self):
        _, distances = self.solve(scene="maze", nx=9, ny=7, nz=5, neighbours=6, stride=10**6)
        moves = sorted(each // 10**6 for each in distances if each < inf)
        self.assertEqual(moves, list(range(3 * (4 * 9 + 3) + 2)))

    def test_distances_pass_32_bits(self):
        files = self.write((1, 1, 3), [0, 0, 0], {0: 1})
        self.assertEqual(self.solve_everywhere(*files, stride="2^40")[1], [0, 2**40, 2**41])

    def test_blobs_have_a_seed_in_each_octant(self):
        labels, distances = self.solve(nx=10, ny=20, nz=30)
        seeds = {(i % 10, i // 10 % 20, i // 200): labels[i] for i, each in enumerate(distances) if each == 0}
        self.assertEqual(set(seeds), {(x, y, z) for x in (2, 7) for y in (4, 14) for z in (8, 23)})
        self.assertEqual(sorted(seeds.values()), list(range(1, 9)))


if __name__ == "__main__":
    unittest.main()
