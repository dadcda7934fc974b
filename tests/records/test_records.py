"""Raw files of records, against the definition."""

import array
import random
import unittest

from support import BROKEN, CommandTest, settings


def changed(word, work):
    for _ in range(work):
        word = ((word ^ word >> 15) * 0x2C1B3C6D + 0x9E3779B9) % 2**32
    return word if work else (word + 19) % 2**32


class Records(CommandTest):
    def test_every_variant_follows_the_definition(self):
        draw = random.Random(3)
        words = [2**32 - 1] + [draw.getrandbits(32) for _ in range(5 * 7 - 1)]
        (self.folder / "in.bin").write_bytes(array.array("I", words).tobytes())
        for number, variant in enumerate(self.variants("records")):
            work, fields = [(0, 1), (3, 2), (1, "all")][number % 3 - number // 3 % 3]
            values = settings(bytes=20, fields=fields, work=work, steps=2)
            self.offbench("solve", "records", "--input", "in.bin", *values, "--variant", variant, "--output", "out.bin")
            touched = 5 if fields == "all" else fields
            expected = [changed(changed(w, work), work) if i % 5 < touched else w for i, w in enumerate(words)]
            self.assertEqual(list(array.array("I", (self.folder / "out.bin").read_bytes())), expected, variant)

    def test_refusals(self):
        (self.folder / "in.bin").write_bytes(bytes(260))
        (self.folder / "array.bin").write_bytes(b"\x93NUMPY".ljust(256))
        (self.folder / "table.csv").write_text("1,2\n" * 64)
        for arguments, saying in [
            (["--input", "in.bin"], "260 bytes are no whole number of 256-byte records"),
            (["--input", "array.bin"], "is a .npy file, and records are raw bytes"),
            (["--input", "table.csv"], "is a .csv file"),
            (settings(bytes=6), "no multiple of 4"),
            (settings(bytes="8Mi"), "outside the range"),
            (settings(bytes=8, fields=3), "has only 2"),
            (settings(count="2^62", bytes="4Mi"), "needs over"),
        ]:
            self.refused("solve", "records", *arguments, "--output", "out.bin", saying=saying)
        self.assertFalse((self.folder / "out.bin").exists())


class Broken(CommandTest):
    program = BROKEN

    def test_untouched_bytes_are_checked(self):
        done = self.offbench("check", "records", *settings(count=9, bytes=64, fields=2), code=1)
        self.assertIn("record 8, word 15 (which no step touches)", done.stdout)


if __name__ == "__main__":
    unittest.main()
