"""A loop's files: values arrive and leave exactly, and a file that isn't the declared array is refused."""

import math
import struct
import unittest
import zipfile

from support import BROKEN, CommandTest, read_npy, settings, write_npy


class Files(CommandTest):
    program = BROKEN

    def test_whole_numbers_and_bool_are_exact(self):
        self.require_formats(".npz", "tables")
        data = self.folder / "data"
        data.mkdir()
        (data / "key.csv").write_text(f"{2**64 - 2}\n{2**53}\n")
        write_npy(data / "open.npy", (2,), [1, 0], "|u1")
        write_npy(data / "cost.npy", (2,), [1234567.125, 2e6], "<f8")
        write_npy(data / "votes.npy", (2,), [0, 0], "<i4")
        done = self.offbench("solve", "dialect", "--input", "data", "--output", "out.npz")
        self.assertIn("result: 1234567.125", done.stdout)
        with zipfile.ZipFile(self.folder / "out.npz") as archive:
            for name, descr, values in [
                ("after", b"<u8", struct.pack("<2Q", 2**64 - 1, 2**53 + 1)),
                ("shut", b"|b1", bytes([0, 1])),
                ("votes", b"<i4", struct.pack("<2i", 1, 1)),
            ]:
                content = archive.read(f"{name}.npy")
                self.assertTrue(descr in content and content.endswith(values), name)

    def test_the_minimum_of_infinities(self):
        self.require_formats(".npz")
        with zipfile.ZipFile(self.folder / "in.npz", "w") as archive:
            for name, values in [("key", [1, 2]), ("open", [0, 1]), ("cost", [math.inf] * 2), ("votes", [0, 0])]:
                write_npy(self.folder / "one.npy", (2,), values)
                archive.write(self.folder / "one.npy", f"{name}.npy")
        for variant in self.variants("dialect"):
            done = self.offbench("solve", "dialect", "--input", "in.npz", "--variant", variant, "--output", "out.npy")
            self.assertIn("result: inf", done.stdout)

    def sums(self, name, width):
        self.offbench("solve", "rows", "--input", name, *settings(width=width), "--output", "sums.npy")
        return list(read_npy(self.folder / "sums.npy")[1])

    def misfit(self, name, width, saying):
        self.refused("solve", "rows", "--input", name, *settings(width=width), "--output", "no.npy", saying=saying)

    def test_a_matrix_must_have_the_loops_rows(self):
        for shape in [(4, 5), (20,), (20, 1), (2, 2, 5)]:
            write_npy(self.folder / "m.npy", shape, range(20))
            self.assertEqual(self.sums("m.npy", 5), [10, 35, 60, 85])
        for shape in [(5, 4), (2, 10)]:
            write_npy(self.folder / "m.npy", shape, range(20))
            self.misfit("m.npy", 5, f"cell is {shape[0]} x {shape[1]}")
        self.assertEqual(self.sums("m.npy", 1), list(range(20)))

    def test_named_columns_are_not_interleaved(self):
        self.require_formats("tables")
        for header in ("day rain wind", "# day rain wind"):
            (self.folder / "t.txt").write_text(f"{header}\n7 0.5 3\n9 1.5 4\n")
            self.misfit("t.txt", 1, "3 named columns")
            self.misfit("t.txt", 2, "3 named columns")
            self.assertEqual(self.sums("t.txt", 3), [10.5, 14.5])
        (self.folder / "t.txt").write_text("day cell\n7 0.5\n9 1.5\n")
        self.assertEqual(self.sums("t.txt", 1), [0.5, 1.5])


if __name__ == "__main__":
    unittest.main()
