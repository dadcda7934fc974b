"""One small scan in each format and encoding, the geometry of the outputs, and bad input."""

import gzip
import itertools
import re
import struct
import unittest
import zlib
from math import inf, nan

from support import settings, write_npy
from volumes import VolumeTest

SIZE = (4, 3, 2)  # x, y, z
VALUES = [i * 37 % 101 - 20 for i in range(24)]
SEEDS = {1: 2, 22: 300}
# Spacings of 0.5, 2 and 3, turned a quarter round z.
ROWS = [0, -2, 0, 10, 0.5, 0, 0, -20, 0, 0, 3, 30]
PLACED = "space: left-posterior-superior\nspace directions: (0,-0.5,0) (2,0,0) (0,0,3)\nspace origin: (-10,20,30)\n"
SOLVE = ["solve", "frontier", "--threads", 1, "--output", "out.npy"]


def nifti(values=VALUES, dim=SIZE, code="h", order="<", slope=0.0, magic=b"n+1", datatype=None):
    header = bytearray(352)
    datatype = datatype or {"h": 4, "f": 16, "d": 64}[code]
    struct.pack_into(order + "i", header, 0, 348)
    struct.pack_into(order + "8h", header, 40, len(dim), *dim, *[1] * (7 - len(dim)))
    struct.pack_into(order + "2h", header, 70, datatype, 8 * struct.calcsize(code))
    struct.pack_into(order + "11f", header, 76, 1, 0.5, 2, 3, 1, 1, 1, 1, 352 * (magic == b"n+1"), slope, 7)
    struct.pack_into(order + "2h18f3s", header, 252, 1, 2, 0, 0, 0.5**0.5, 10, -20, 30, *ROWS, b"")
    header[344:347] = magic
    return bytes(header) + struct.pack(f"{order}{len(values)}{code}", *values)


def nrrd(body=None, sizes="4 3 2", encoding="raw", fields=PLACED, endian="little"):
    head = f"NRRD0004\ntype: short\ndimension: {len(sizes.split())}\nsizes: {sizes}\nendian: {endian}\n"
    body = struct.pack("<24h", *VALUES) if body is None else body
    return f"{head}encoding: {encoding}\n{fields}\n".encode() + body


def png(width, rows, colour_type=0, palette=b""):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    head = chunk(b"IHDR", struct.pack(">2I5B", width, len(rows), 8, colour_type, 0, 0, 0))
    head += chunk(b"PLTE", palette) if palette else b""
    body = chunk(b"IDAT", zlib.compress(b"".join(bytes([0, *row]) for row in rows)))
    return b"\x89PNG\r\n\x1a\n" + head + body + chunk(b"IEND", b"")


class Files(VolumeTest):
    def setUp(self):
        super().setUp()
        self.require_formats("NIfTI", "NRRD", "PNG")
        self.arrays = self.write(SIZE[::-1], VALUES, SEEDS)

    def put(self, name, content):
        (self.folder / name).write_bytes(content)
        return ["--input", name, "--seeds", "seeds.npy"]

    def convert(self, files, name):
        self.offbench("solve", "frontier", *files, "--threads", 1, "--output", name)
        return (self.folder / name).read_bytes()

    def test_every_form_gives_the_same_answer(self):
        expected = self.solve(*self.arrays, spacing="0.5,2,3")
        self.assertNotEqual(self.solve(*self.arrays), expected)
        raw, pair = struct.pack("<24h", *VALUES), nifti(magic=b"ni1")
        self.put("PAIR.IMG.GZ", gzip.compress(pair[352:]))
        self.put("data.raw", raw)
        forms = {
            "plain.nii": nifti(),
            "BIG.Nii.GZ": gzip.compress(nifti(code="d", order=">")),
            "scaled.nii": nifti(slope=-2.5),
            "no-slope.nii": nifti(code="f", slope=nan, dim=(*SIZE, 1)),
            "PAIR.HDR": pair[:348],
            "raw.NRRD": nrrd(),
            "big.nrrd": nrrd(gzip.compress(struct.pack(">24h", *VALUES)), encoding="gzip", endian="big"),
            "windows.nrrd": nrrd(" ".join(map(str, VALUES)).encode(), encoding="ascii").replace(b"\n", b"\r\n"),
            "detached.nhdr": nrrd(b"", fields="spacings: 0.5 2 3\ndata file: data.raw\n"),
        }
        for name, content in forms.items():
            with self.subTest(name):
                self.assertEqual(self.solve(*self.put(name, content)), expected)

    def test_a_series_needs_a_frame(self):
        expected = self.solve(*self.arrays, spacing="0.5,2,3")
        mixed = struct.pack("<48h", *[each for value in VALUES for each in (0, value)])
        write_npy(self.folder / "series.npy", (2, *SIZE[::-1]), [0] * 24 + VALUES)
        for files in (
            self.put("series.nii", nifti([0] * 24 + VALUES, (*SIZE, 2))),
            self.put("series.nrrd", nrrd(mixed, "2 4 3 2", fields=PLACED.replace("directions:", "directions: none"))),
            ["--input", "series.npy", "--seeds", "seeds.npy", *settings(spacing="0.5,2,3")],
        ):
            with self.subTest(files[1]):
                self.refused(*SOLVE, *files, saying="frame=N")
                self.refused(*SOLVE, *files, *settings(frame=2), saying="has frames 0 to 1")
                self.assertEqual(self.solve(*files, frame=1), expected)
        self.refused(*SOLVE, *self.arrays, *settings(frame=1), saying="is a single volume")

    def test_an_image_is_one_slice(self):
        self.put("in.png", png(3, [[0, 0, 255], [0, 0, 255]]))
        self.put("seeds.png", png(3, [[4, 0, 0], [0, 0, 9]]))
        found = self.solve("--input", "in.png", "--seeds", "seeds.png")
        self.assertEqual(found, [[4, 4, 9, 4, 4, 9], [0, 10, 10, 10, 14, 0]])

    def test_a_palette_gives_its_indices_as_labels(self):
        self.put("in.png", png(3, [[0, 0, 255]]))
        files = ["--input", "in.png", "--seeds", "seeds.png"]
        self.put("seeds.png", png(3, [[2, 0, 1]], 3, bytes([255, 255, 255, 200, 0, 0, 0, 90, 0])))
        self.assertEqual(self.solve(*files)[0], [2, 2, 1])
        self.put("seeds.png", png(3, [[0, 0, 0, 255, 0, 0, 0, 0, 0]], 2))
        self.refused(*SOLVE, *files, saying="[0, 1] is coloured")
        self.put("seeds.png", png(3, [[1, 255, 255, 0, 2, 255]], 4))
        self.refused(*SOLVE, *files, saying="[0, 1] is transparent")

    def test_seeds_in_any_orientation_are_laid_on_the_volume(self):
        expected = self.solve(*self.put("in.nii", nifti()))
        steps, strides = [(0, -0.5, 0), (2, 0, 0), (0, 0, 3)], (1, 4, 12)
        for order, signs in itertools.product(itertools.permutations(range(3)), itertools.product((1, -1), repeat=3)):
            ranges = [range(SIZE[axis])[:: signs[axis]] for axis in order]
            voxels = [sum(i * strides[a] for i, a in zip(at[::-1], order)) for at in itertools.product(*ranges[::-1])]
            origin = [-10, 20, 30]
            for axis, indices in zip(order, ranges):
                origin = [at + indices[0] * step for at, step in zip(origin, steps[axis])]
            vectors = [str(tuple(signs[axis] * step for step in steps[axis])) for axis in order] + [str(tuple(origin))]
            fields = "space: LPS\nspace directions: {} {} {}\nspace origin: {}\n"
            body = struct.pack("<24h", *[SEEDS.get(voxel, 0) for voxel in voxels])
            sizes = " ".join(str(SIZE[axis]) for axis in order)
            self.put("seeds.nrrd", nrrd(body, sizes, fields=fields.format(*(v.replace(" ", "") for v in vectors))))
            self.assertEqual(self.solve("--input", "in.nii", "--seeds", "seeds.nrrd"), expected, (order, signs))

    def test_seeds_that_lie_elsewhere_are_refused(self):
        self.put("in.nii", nifti())
        for old, new in (("20,30)", "20,33)"), ("(2,0,0)", "(2.2,0,0)"), ("(2,0,0)", "(-2,0,0)")):
            self.put("seeds.nrrd", nrrd(struct.pack("<24h", *range(24)), fields=PLACED.replace(old, new)))
            self.refused(*SOLVE, "--input", "in.nii", "--seeds", "seeds.nrrd", saying="resample it")

    def test_scaled_labels_are_whole_within_a_step(self):
        expected = self.solve(*self.put("in.nii", nifti()))
        files = ["--input", "in.nii", "--seeds", "seeds.nii"]
        stored = [round((SEEDS.get(i, 0) - 7) / 0.013) for i in range(24)]  # the intercept is 7
        self.put("seeds.nii", nifti(stored, slope=0.013))
        self.assertEqual(self.solve(*files), expected)
        self.put("seeds.nii", nifti([3, *stored[1:]], slope=0.013))
        self.refused(*SOLVE, *files, saying="is fractional")

    def test_units_of_length_survive_conversion(self):
        for unit, code, scale in (("um", 3, 1), ("microns", 3, 1), ("nm", 3, 1e-3), ("cm", 2, 10), ("metres", 1, 1)):
            for fields in (PLACED + "space units: {0} {0} {0}\n", "spacings: 0.5 2 3\nunits: {0} {0} {0}\n"):
                written = self.convert(self.put("in.nrrd", nrrd(fields=fields.format(f'"{unit}"'))), "out.nii")
                self.assertEqual(written[123], code, unit)
                self.assertAlmostEqual(struct.unpack_from("<f", written, 84)[0] / scale, 2, places=6)
        microns = bytearray(nifti())
        microns[123] = 3
        self.assertIn(b'space units: "um" "um" "um"', self.convert(self.put("in.nii", microns), "out.nrrd"))
        self.put("seeds.nrrd", nrrd(struct.pack("<24h", *range(24)), fields=PLACED + 'space units: "mm" "mm" "mm"\n'))
        self.refused(*SOLVE, "--input", "in.nii", "--seeds", "seeds.nrrd", saying="resample it")

    def test_labels_keep_the_geometry_in_either_format(self):
        labels = struct.pack("<24H", *self.solve(*self.put("in.nii", nifti()))[0])
        for files in (self.put("in.nii", nifti(order=">")), self.put("in.nrrd", nrrd())):
            with self.subTest(files[1]):
                written = self.convert(files, "out.nii")
                self.assertEqual(gzip.decompress(self.convert(files, "out.nii.gz")), written)
                self.assertEqual(struct.unpack_from("<4h", written, 40), (3, *SIZE))
                self.assertEqual(struct.unpack_from("<4f", written, 76), (1, 0.5, 2, 3))
                self.assertTrue(all(struct.unpack_from("<2h", written, 252)))
                self.assertEqual(struct.unpack_from("<18f", written, 256), struct.unpack_from("<18f", nifti(), 256))
                self.assertEqual(written[344:], b"n+1" + bytes(5) + labels)
                head, body = self.convert(files, "out.nrrd").split(b"\n\n", 1)
                self.assertLessEqual({*PLACED.splitlines(), "sizes: 4 3 2"}, set(head.decode().splitlines()))
                self.assertEqual(gzip.decompress(body), labels)

    def test_an_axis_too_long_for_nifti_1_is_written_as_nifti_2(self):
        files = self.write((40000,), [0] * 40000, {0: 5})
        self.assertEqual(self.convert(files, "long.nii")[:8], struct.pack("<i", 540) + b"n+2\0")
        self.assertEqual(self.solve("--input", "in.npy", "--seeds", "long.nii"), [[5] * 40000, [0] * 40000])

    def test_bad_volumes_are_refused_with_the_cause(self):
        zipped, packed = gzip.compress(nifti()), gzip.compress(struct.pack("<24h", *VALUES))
        faults = {
            "header.nii": (nifti()[:200], "ends inside the header"),
            "short.nii": (nifti()[:-1], "need 400 bytes, and the file has 399"),
            "short.nii.gz": (gzip.compress(nifti()[:-1]), "ends inside the voxels"),
            "cut.nii.gz": (zipped[:-4], "truncated"),
            "checksum.nii.gz": (zipped[:-8] + bytes(4) + zipped[-4:], "incorrect data check"),
            "huge.nii.gz": (gzip.compress(nifti(dim=(32767,) * 3)), "32767 x 32767 x 32767"),
            "empty.nii": (nifti(dim=(4, 0, 2)), r"dim\[2\] is 0"),
            "vectors.nii": (nifti(dim=(4, 3, 1, 1, 2)), "2 values for each voxel"),
            "complex.nii": (nifti(code="d", datatype=32), "COMPLEX64"),
            "text.nii": (b"x" * 400, "not a NIfTI file"),
            "infinite.nii": (nifti([0] * 23 + [inf], code="f"), r"\[1\]\[2\]\[3\] is inf"),
            "walls.nii": (nifti([nan] * 24, code="f"), "every voxel is NaN"),
            "alone.hdr": (nifti(magic=b"ni1")[:348], "img: can't read"),
            "short.nrrd": (nrrd()[:-1], "truncated"),
            "cut.nrrd": (nrrd(packed[:30], encoding="gzip"), "truncated"),
            "checksum.nrrd": (nrrd(packed[:-8] + bytes(4) + packed[-4:], encoding="gzip"), "malformed"),
            "huge.nrrd": (nrrd(sizes="99999 99999 99999"), "99999 x 99999 x 99999"),
            "field.nrrd": (nrrd(encoding="zip"), '"zip"'),
            "flat.nrrd": (nrrd(fields=PLACED.replace("(2,0,0)", "(0,0,0)")), "axis 1 has a spacing of 0"),
            "alone.nhdr": (nrrd(b"", fields="data file: lost.raw\n"), "lost.raw"),
            "text.nrrd": (b"1 2\n3 4\n", "not a NRRD file"),
            "scan.dcm": (b"DICM", "must end in"),
        }
        for name, (content, cause) in faults.items():
            with self.subTest(name):
                # Teem leaks its gzip stream when that fails.
                env = {"LSAN_OPTIONS": "detect_leaks=0"} if b"encoding: gzip" in content else None
                message = self.offbench(*SOLVE, *self.put(name, content), code=2, env=env).stderr
                self.assertRegex(message, rf"\Aoffbench: {re.escape(name.split('.')[0])}\..*{cause}.*\n\Z")
        self.assertFalse((self.folder / "out.npy").exists())

    def test_bad_seeds_are_refused_with_the_cause(self):
        for seeds, cause in (
            ({}, "no seeds: every voxel is 0"),
            ({0: 1}, "no seeds: every label lies on a NaN voxel"),
            ({1: 1, 23: -1}, "-1 at [1][2][3] is negative"),
            ({5: 1.5}, "1.5 at [0][1][1] is fractional"),
            ({5: 65536}, "65536 at [0][1][1] is too high"),
            ({5: nan}, "is not a number"),
        ):
            with self.subTest(cause):
                self.refused(*SOLVE, *self.write(SIZE[::-1], [nan, *VALUES[1:]], seeds), saying=cause)
        write_npy(self.folder / "seeds.npy", SIZE, [1] * 24)
        self.refused(*SOLVE, *self.arrays, saying="is (4, 3, 2), and that of in.npy is (2, 3, 4)")
        self.refused(*SOLVE, *self.arrays[:2], saying="no seeds; give --seeds")
        self.refused(*SOLVE, *self.arrays[2:], saying="--input")
        self.assertFalse((self.folder / "out.npy").exists())

    def test_bad_parameters_and_outputs_are_refused(self):
        self.refused(*SOLVE, *settings(neighbours=8), saying="6, 18 or 26")
        self.refused(*SOLVE, *settings(spacing="1,0,1"), saying="three sizes above 0")
        self.refused(*SOLVE, *settings(stride="2^40"), saying="below 2^47")
        self.refused(*SOLVE, *settings(nx="2^30", ny="2^30", nz="2^30"), saying="memory")
        self.refused(*SOLVE, "--distance", "far.png", saying="must end in .npy, .nii, .nii.gz or .nrrd")
        self.refused(*SOLVE, *self.arrays, "--distance", "seeds.npy", saying="choose another name")

    def test_choices_made_for_the_user_are_noted(self):
        check = ["check", "frontier", "--variant", "serial/buckets", "--threads", 1]
        self.assertIn("placing a seed in each octant", self.offbench(*check, *self.arrays[:2]).stderr)
        files = self.write(SIZE[::-1], [0, nan, *VALUES[2:]], SEEDS)
        self.assertIn("leaving out 1 of 2 seeds", self.offbench(*check, *files).stderr)


if __name__ == "__main__":
    unittest.main()
