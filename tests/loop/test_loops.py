"""Workloads made from one loop: their answers, their files, and the faults that they must show."""

import array
import unittest

from support import BROKEN, BUILD, CommandTest, read_npy, settings, write_npy


class Examples(CommandTest):
    program = BUILD / "examples" / "offbench-examples"

    def test_a_textbook_option_from_a_table(self):
        (self.folder / "book.csv").write_text("Ticker;Strike;Spot;Volatility;Years\nABC;100;100;0,2;1\n")
        for variant in self.variants("pricing"):
            done = self.offbench("solve", "pricing", "--input", "book.csv", "--variant", variant, "--output", "p.npy")
            self.assertAlmostEqual(read_npy(self.folder / "p-call.npy")[1][0], 10.4506, places=3)
            self.assertAlmostEqual(read_npy(self.folder / "p-put.npy")[1][0], 5.5735, places=3)
            self.assertIn("result: 16.024", done.stdout)

    def test_two_bodies_pull_each_other(self):
        (self.folder / "bodies.txt").write_text("x y z mass\n0 0 0 1\n0 2 0 8\n")
        self.offbench("solve", "nbody", "--input", "bodies.txt", *settings(softening=1e-4), "--output", "pull.bin")
        pulls = array.array("f", (self.folder / "pull.bin").read_bytes())
        self.assertEqual([round(value, 4) for value in pulls], [0, 2, 0, 0, -0.25, 0])
        self.refused("solve", "nbody", "--output", "pull.npy", saying="write .bin")

    def test_a_matrix_from_a_folder(self):
        matrix = self.folder / "matrix"
        matrix.mkdir()
        write_npy(matrix / "start.npy", (3,), [0, 2, 3], "<i4")
        write_npy(matrix / "value.npy", (3,), [1, 2, 3])
        (matrix / "x.csv").write_text("10\n20\n30\n")
        solve = ["solve", "spmv", "--input", "matrix/", "--output"]
        self.refused(*solve, "y.npy", saying="0 files for column")
        for columns, saying in [([0, 2.5, 1], "2.5 at index [1] doesn't fit"), ([0, 3, 1], "entry 1 lies outside x")]:
            write_npy(matrix / "column.npy", (3,), columns)
            self.refused(*solve, "y.npy", saying=saying)
        write_npy(matrix / "column.npy", (3,), [0, 2, 1])
        self.refused(*solve, "matrix/value.npy", saying="could replace the input")
        self.offbench(*solve, "y.npy")
        self.assertEqual(list(read_npy(self.folder / "y.npy")[1]), [70, 60])
        (case,) = self.results("spmv", "--input", matrix, "--variant=serial", "--scenario=resident", "--set=steps=1")[
            "cases"
        ]
        self.assertEqual((case["params"]["n"], case["params"]["input"]), (2, "matrix"))

    def test_arrays_of_unequal_length_and_missing_columns(self):
        for name, count in [("x", 3), ("y", 3), ("z", 2), ("mass", 3)]:
            write_npy(self.folder / f"{name}.npy", (count,), range(count))
        self.refused("check", "nbody", "--input", ".", saying="2 elements of z, and n=3 calls for 3")
        (self.folder / "bodies.csv").write_text("x,y,z\n1,2,3\n")
        self.refused("check", "nbody", "--input", "bodies.csv", saying="named mass")


class Planted(CommandTest):
    program = BROKEN

    def test_a_race_is_wrong(self):
        for variant in self.variants("racy"):
            done = self.offbench("check", "racy", "--variant", variant, *settings(n=3000), code=1)
            self.assertIn("does an iteration use what another writes", done.stdout)

    def test_a_result_that_depends_on_the_backend_is_wrong(self):
        for variant in self.variants("fickle"):
            differs = variant.startswith(("omp", "cuda"))
            for in_array, place in [(1, "half[0] has"), (0, "the result is")]:
                done = self.offbench(
                    "check", "fickle", "--variant", variant, *settings(in_array=in_array), code=int(differs)
                )
                self.assertEqual(place in done.stdout, differs)


if __name__ == "__main__":
    unittest.main()
