"""`solve` against the definition, written out here in float64; and what it refuses."""

import math
import random
import unittest

from support import CommandTest, read_npy, settings, write_npy

OFFSETS = {
    "diamond": [(dy, dx) for dy in range(-2, 3) for dx in range(-2, 3) if abs(dy) + abs(dx) <= 2],
    "line": [(0, -1), (0, 0), (0, 1)],
}


def new_cell(grid, y, x, taps, boundary):
    height, width = len(grid), len(grid[0])
    total = 0
    for weight, (dy, dx) in taps:
        j, i = y + dy, x + dx
        if 0 <= j < height and 0 <= i < width or boundary == "wrap":
            total += weight * grid[j % height][i % width]
        elif boundary == "clamp":
            total += weight * grid[min(max(j, 0), height - 1)][min(max(i, 0), width - 1)]
        elif boundary == "fixed":
            return grid[y][x]
    return total


class Solve(CommandTest):
    def solve(self, *arguments):
        self.offbench("solve", "stencil", *arguments, "--output", "out.npy")
        return read_npy(self.folder / "out.npy")

    def test_random_small_problems_follow_the_definition(self):
        draw = random.Random(11)
        variants = self.variants("stencil")
        for number in range(24):
            shape, boundary = list(OFFSETS)[number % 2], ["clamp", "zero", "wrap", "fixed"][number // 2 % 4]
            height, width, steps = draw.randint(1, 12), draw.randint(1, 40), draw.randint(1, 11)
            weights = [round(draw.uniform(-0.2, 0.3), 3) for _ in OFFSETS[shape]]
            grid = [[draw.randint(-99, 99) for _ in range(width)] for _ in range(height)]
            write_npy(self.folder / "in.npy", (height, width), sum(grid, []), "<i2")
            values = settings(shape=shape, boundary=boundary, steps=steps, weights=",".join(map(str, weights)))
            found, cells = self.solve("--input", "in.npy", *values, "--variant", draw.choice(variants))
            taps = list(zip(weights, OFFSETS[shape]))
            for _ in range(steps):
                grid = [[new_cell(grid, y, x, taps, boundary) for x in range(width)] for y in range(height)]
            self.assertEqual(found, (height, width))
            for got, expected in zip(cells, sum(grid, [])):
                self.assertAlmostEqual(got, expected, delta=2e-3, msg=values)

    def test_a_nan_spreads_as_far_as_the_stencil_reaches(self):
        write_npy(self.folder / "in.npy", (15, 15), [math.nan if i == 7 * 15 + 7 else 1 for i in range(225)])
        _, cells = self.solve("--input", "in.npy", *settings(steps=2))
        reached = [abs(i // 15 - 7) + abs(i % 15 - 7) <= 4 for i in range(225)]
        self.assertEqual([math.isnan(cell) for cell in cells], reached)

    def test_subnormals_are_kept(self):
        write_npy(self.folder / "in.npy", (3,), [2.0**-140] * 3)
        shape, cells = self.solve("--input", "in.npy", *settings(shape="line", weights=".25,0,.25"))
        self.assertEqual((shape, list(cells)), ((1, 3), [2.0**-141] * 3))

    def test_a_spreadsheet_in_and_a_picture_out(self):
        (self.folder / "IN.CSV").write_bytes(b"\xef\xbb\xbfMy grid;;\r\na;b;c\r\n10,5;20;30\r\n\r\n40;50;60,5\r\n")
        identity = settings(shape="line", weights="0,2,0")
        self.offbench("solve", "stencil", "--input", "IN.CSV", *identity, "--output", "twice.PNG")
        shape, cells = self.solve("--input", "twice.PNG", *identity)
        self.assertEqual((shape, list(cells)), ((2, 3), [42, 80, 120, 160, 200, 242]))

    def test_bad_input_is_named_and_nothing_is_written(self):
        write_npy(self.folder / "in.npy", (4, 4), range(16))
        write_npy(self.folder / "cube.npy", (2, 2, 4), range(16))
        good = (self.folder / "in.npy").read_bytes()
        (self.folder / "short.npy").write_bytes(good[:-1])
        (self.folder / "link.npy").symlink_to("in.npy")
        before = sorted(self.folder.iterdir())
        for arguments, saying in [
            (["--input", "short.npy"], "short.npy"),
            (["--input", "missing.npy"], "missing.npy"),
            (["--input", "cube.npy"], "has 3 axes"),
            (["--input", "in.npy", "--set", "width=9"], "the input file decides it"),
            (["--input", "in.npy", "--output", "./link.npy"], "both --input and --output"),
            (["--set", "weights=1,2,3"], "takes 13, not 3"),
            (["--set", "weights=1,x,3"], "number 2, 'x'"),
            (["--set", "weights=1,1/0,3"], "number 2, '1/0'"),
            (["--output", "out.txt"], "out.txt"),
            (["--output", "nowhere/out.npy"], "nowhere"),
            (["--variant", "*/plain"], "takes one variant"),
        ]:
            with self.subTest(arguments):
                self.refused("solve", "stencil", "--output", "out.npy", *arguments, saying=saying)
        self.assertEqual(sorted(self.folder.iterdir()), before)
        self.assertEqual((self.folder / "in.npy").read_bytes(), good)


if __name__ == "__main__":
    unittest.main()
