"""Public files, against answers that SciPy gave in float64."""

import unittest

from deposit_support import DepositTest, charged
from support import data_folder, settings

PARTICLES = data_folder() / "particles"


class KnownAnswers(DepositTest):
    def compare(self, name, total, peak, row, column, **values):
        for variant in ("serial/plain", "pthreads/tiles"):
            grid = charged(self.solve("--input", PARTICLES / name, *settings(**values), variant=variant))
            self.assertEqual(sum(grid.values()), total)
            self.assertEqual(max(grid, key=grid.get), (column, row))
            self.assertAlmostEqual(grid[column, row], peak, delta=0.001)

    def test_picongpu(self):
        self.compare("picongpu_lwfa_xy.npy", 35915, 213.363, 55, 3, nx=57, ny=65, domain="0,56,0,64")

    def test_cities(self):
        values = {"nx": 361, "ny": 181, "domain": "-180,180,-90,90"}
        self.compare("geonames_cities15000.csv", 23461, 120.318, 139, 182, **values)


if __name__ == "__main__":
    unittest.main()
