"""Public grids, against answers computed apart from this project with SciPy in float64."""

import unittest

from support import CommandTest, data_folder, read_npy, settings

GRIDS = data_folder() / "grids"
ELEVATIONS = {
    "clamp": [471.773, 443.940, 586.554, 270.303],
    "zero": [152.209, 217.807, 586.554, 0.625],
    "wrap": [465.548, 453.883, 586.554, 464.334],
    "fixed": [483, 456.746, 586.554, 272],
}


class KnownAnswers(CommandTest):
    def expect(self, file, values, shape, places, answers):
        for variant in self.variants("stencil"):
            with self.subTest(variant=variant, **values):
                arguments = ["--input", GRIDS / file, *settings(**values), "--variant", variant]
                self.offbench("solve", "stencil", *arguments, "--output", "out.npy")
                found, cells = read_npy(self.folder / "out.npy")
                self.assertEqual(found, shape)
                for (y, x), answer in zip(places, answers):
                    self.assertAlmostEqual(cells[y * shape[1] + x], answer, delta=1e-3)

    def test_camera(self):
        places = [(0, 0), (256, 256), (511, 511)]
        self.expect("camera.png", {"steps": 25}, (512, 512), places, [199.5211, 8.6785, 146.1138])

    def test_elevations(self):
        weights = ",".join(f"{tap}/91" for tap in range(1, 14))
        places = [(0, 0), (2, 400), (170, 200), (343, 402)]
        for boundary, answers in ELEVATIONS.items():
            values = {"steps": 10, "weights": weights, "boundary": boundary}
            self.expect("jacksboro_fault_dem_elevation.npy", values, (344, 403), places, answers)


if __name__ == "__main__":
    unittest.main()
