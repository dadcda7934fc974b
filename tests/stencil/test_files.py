"""Grids whose files could mean two things: each is refused, and each option that the refusal names works."""

import gzip
import unittest
import zipfile
from math import isnan

from support import CommandTest, read_npy, settings, write_npy

# Edge cells keep their values, and no grid here has others.
SOLVE = ["solve", "stencil", "--variant", "serial/plain", "--output", "out.npy", *settings(boundary="fixed")]
NAN = None

# A file, and the grid that each setting makes of it.
DOUBTFUL = {
    "0,1,2\n5.5,6.5,7.5\n": {"header=yes": [[5.5, 6.5, 7.5]], "header=no": [[0, 1, 2], [5.5, 6.5, 7.5]]},
    "0\n0.5\n2.0\n": {"header=yes": [[0.5], [2]], "header=no": [[0], [0.5], [2]]},
    ",10,20\n7,5,6\n": {"header=yes": [[5, 6]], "header=no": [[NAN, 10, 20], [7, 5, 6]]},
    "Unnamed: 0,a\n7,1\n3,2\n": {"index=yes": [[1], [2]], "index=no": [[7, 1], [3, 2]]},
    '"X","a"\n1,8\n2,9\n': {"index=yes": [[8], [9]], "index=no": [[1, 8], [2, 9]]},
    "a b\n1 8 6\n2 9 7\n": {"index=yes": [[8, 6], [9, 7]], "index=no": [[1, 8, 6], [2, 9, 7]]},
    "0,8.5\n1,9.0\n": {"index=yes": [[8.5], [9]], "index=no": [[0, 8.5], [1, 9]]},
    "4.5,\n6.5,\n": {"empty=nan": [[4.5, NAN], [6.5, NAN]], "empty=skip": [[4.5], [6.5]]},
    "4,5\n,\n6,7\n": {"empty=nan": [[4, 5], [NAN, NAN], [6, 7]], "empty=skip": [[4, 5], [6, 7]]},
    "a\tb\n\t\n6\t7\n": {"empty=nan": [[NAN, NAN], [6, 7]], "empty=skip": [[6, 7]]},
    'a\n4\n""\n': {"empty=nan": [[4], [NAN]], "empty=skip": [[4]]},
    "depth\n7,5\n-3,25\n": {"decimal=comma": [[7.5], [-3.25]], "decimal=point": [[7, 5], [-3, 25]]},
    "7\t1.250\n": {"decimal=point": [[7, 1.25]]},
    "7;1,250\n": {"decimal=comma": [[7, 1.25]]},
    ",a\nred,1\n#00f,2\n": {"comments=no": [[1], [2]], "comments=yes": [[1]]},
}


class Files(CommandTest):
    def grid(self, *arguments):
        self.offbench(*SOLVE, *arguments)
        (height, width), cells = read_npy(self.folder / "out.npy")
        return [[NAN if isnan(cell) else cell for cell in cells[y * width : (y + 1) * width]] for y in range(height)]

    def saved(self, text):
        self.require_formats("tables")
        (self.folder / "grid.csv").write_text(text)
        return ["--input", "grid.csv"]

    def test_the_refusal_names_options_that_give_each_meaning(self):
        for text, meanings in DOUBTFUL.items():
            message = self.offbench(*SOLVE, *self.saved(text), code=2).stderr
            for setting, expected in meanings.items():
                with self.subTest(text, setting=setting):
                    self.assertIn(setting, message)
                    self.assertEqual(self.grid(*self.saved(text), "--set", setting), expected)

    def test_missing_values_are_nan(self):
        for text in (
            ",0,1\n0,4.5,\n1,,7.0\n",
            '"","V1","V2"\n"1",4.5,NA\n"2",NA,7\n',
            "4.5,\n,7\n",
            "a;b\n4,5;#N/A\n#N/A;7\n",
        ):
            self.assertEqual(self.grid(*self.saved(text)), [[4.5, NAN], [NAN, 7]], text)

    def test_any_first_row_can_be_called_a_header(self):
        self.assertEqual(self.grid(*self.saved("7 [m]\n4 5\n"), *settings(header="yes")), [[4, 5]])

    def test_a_decimal_mark_that_was_set_is_held_to(self):
        self.refused(*SOLVE, *self.saved("7;1.250\n"), *settings(decimal="comma"), saying="thousands separator")

    def test_packed_arrays(self):
        self.require_formats(".npz")
        write_npy(self.folder / "a.npy", (1, 2), [3, 4], "<i2")
        content = (self.folder / "a.npy").read_bytes()
        (self.folder / "a.npy.gz").write_bytes(gzip.compress(content))
        with zipfile.ZipFile(self.folder / "a.npz", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("other.npy", content[:-2] + bytes(2))
            archive.writestr("heights.npy", content)
        self.assertEqual(self.grid("--input", "a.npy.gz"), [[3, 4]])
        self.refused(*SOLVE, "--input", "a.npz", saying="(other, heights); choose one with --set array=NAME")
        self.assertEqual(self.grid("--input", "a.npz", *settings(array="heights")), [[3, 4]])


if __name__ == "__main__":
    unittest.main()
