"""Particle files as people save them, and as they spoil them."""

import unittest

from deposit_support import DepositTest, charged
from support import settings, write_npy

GRID = settings(nx=5, ny=3)
DOMAIN = settings(domain="0,4,0,2")
TWO = {(1, 0): 0.5, (2, 0): 0.5, (3, 2): 1}


class Files(DepositTest):
    def saved(self, text, name="p.csv"):
        (self.folder / name).write_text(text, encoding="utf-8", newline="")
        return ["--input", name, *GRID]

    def read(self, text, *more):
        return charged(self.solve(*self.saved(text), *more))

    def reject(self, text, *more, saying):
        self.refused("solve", "deposit", "--output", "out.npy", *self.saved(text), *more, saying=saying)
        self.assertFalse((self.folder / "out.npy").exists())

    def test_dialects(self):
        for text in (
            "1.5 0\n3 2\n",
            '\ufeffRun 7\r\n\r\n"Y";"id";"X"\r\n0;a;1,5\r\n2;b;3\r\n',
            "# comment\nname\tlon\tlat\tpeople\nOslo\t1.5\t0\t\nBergen\t3\t2\t7\n",
            ",x,y\n0,1.5,0\n1,3,2\n",
            "Unnamed: 0,y,x\n0,0,1.5\n1,2,3\n",
            "V1,V2\n1.5,0\n3,2\n",
            "# my data\n1.5 0\n3 2\n",
            "# id y x\n7 0 1.5\n9 2 3\n",
            "//Y,X,Z\n2\n0,1.5,8\n2,3,8\n",
            'colour,x,y\n"#00f",1.5,0\n# a remark, of 3, cells\nred,3,2\n',
        ):
            self.assertEqual(self.read(text, *DOMAIN), TWO, text)

    def test_it_says_what_it_chose(self):
        self.read("name,lon,lat\nOslo,1.5,0\nBergen,3,2\nFar,9,1\n", *DOMAIN)
        for words in ("x is column 2 (lon) and y is column 3 (lat)", "1 of 3 particles", "nothing moves"):
            self.assertIn(words, self.said)

    def test_columns_by_name_or_number(self):
        for columns in ("east,north", "3, 1"):
            text = "north,mass,east\n0,9,1.5\n2,9,3\n"
            self.assertEqual(self.read(text, *DOMAIN, *settings(columns=columns)), TWO)

    def test_velocities_are_scaled_like_positions(self):
        moved = self.read("vy,x,vx,y\n-5,110,10,10\n", *settings(domain="100,140,0,10", steps=2))
        self.assertEqual(moved, {(3, 0): 1})

    def test_names_may_be_in_a_comment_and_have_units(self):
        for header, delimiter in (
            ("# vy x vx y", " "),
            ("# vy,x,vx,y", " "),
            ("% columns: vy [m/s] x [m] vx [m/s] y [m]\n% m/s m m/s m", ","),
            ("vy (m/s),x (m),VX (m s-1),Y/m", ","),
            ("vy [m/s] x [m] vx [m/s] y [m]", " "),
        ):
            text = f"{header}\n{delimiter.join(['-5', '110', '10', '10'])}\n"
            self.assertEqual(self.read(text, *settings(domain="100,140,0,10", steps=2)), {(3, 0): 1}, header)
        text = "x [mm],y [mm],vx [m/s],vy [m/s]\n1,1,1,0\n"
        self.reject(text, *DOMAIN, saying="differ in their unit of length")
        self.assertEqual(self.read(text, *DOMAIN, *settings(columns="x,y,vx,vy")), {(2, 1): 1})

    def test_the_option_that_a_refusal_names_settles_it(self):
        for text, saying, setting in (
            ("id,lon,lat\n5,1.5,0\n8,3,2\n", "columns=X,Y, from columns 1 to 3: id, lon, lat", "columns=lon,lat"),
            ("# lat lon\n0 1.5\n2 3\n", "columns=X,Y", "columns=lon,lat"),
            ("0,1.5,0.0\n1,3.0,2.0\n", "may number the rows", "columns=2,3"),
            ("0,1\n1.5,0\n3,2\n", "header=yes", "header=yes"),
            ("colour,x,y\nred,1.5,0\n#0000ff,3,2\n", "comments=no", "comments=no"),
            ("#ff0000,1.5,0\nblue,3,2\n", "comments=no", "comments=no"),
            ("colour,x,y\n#ff0000,1.5,0\n#0000ff,3,2\n", "comments=no", "comments=no"),
        ):
            with self.subTest(text):
                self.reject(text, *DOMAIN, saying=saying)
                self.assertEqual(self.read(text, *DOMAIN, "--set", setting), TWO)

    def test_a_result_without_particles_is_refused(self):
        write_npy(self.folder / "p.npy", (2, 4), [1.5, 0, 80, 255, 3, 2, 90, 255])
        given = ["--input", "p.npy", *GRID, *DOMAIN]
        said = self.offbench("solve", "deposit", "--output", "out.npy", *given, code=2).stderr
        self.assertIn("taken as x, y, vx and vy", said)
        self.assertIn("every particle of the input has left", said)
        for setting in ("columns=1,2", "move=off"):
            self.assertEqual(charged(self.solve(*given, "--set", setting)), TWO)
        self.reject("x,y\n9,9\n", *DOMAIN, saying="every particle lies outside the domain")

    def test_without_velocities_nothing_is_born(self):
        self.assertEqual(self.read("1.5,0\n3,2\n", *DOMAIN, *settings(births=5, steps=3)), TWO)

    def test_the_default_domain_is_the_bounds_in_float64(self):
        text = "x,y\n1000000000.25,-1\n1000000000.5,0\n1000000001.25,1\n"
        self.assertEqual(self.read(text), {(0, 0): 1, (1, 1): 1, (4, 2): 1})

    def test_spoilt_rows_are_named(self):
        for cell in ("nan", "inf", "", "abc", "1.5x"):
            self.reject(f"x,y\n0,0\n1,1\n2,{cell}\n3,3\n", saying="p.csv: line 4, column 2")
        self.reject("x,y\n0,0\n1\n", saying="line 3")
        self.reject("name,x,y\na,0,1\nb,1,2\nTotal,1,3\n", saying="line 4, the last, is labelled as a summary")
        self.reject("x,y\n", saying="no column of numbers")

    def test_a_spoilt_first_row_does_not_shift_the_columns(self):
        self.reject("V1,V2,V3\n,1,2\n3,4,5\n6,7,9\n", saying="line 2")
        self.reject("V1,V2,V3\nn/a,1,2\n3,4,5\n6,7,9\n", saying="line 2")

    def test_doubtful_columns_are_refused(self):
        self.reject("x,y,vx\n0,0,1\n1,1,1\n", saying="none named vy")
        self.reject("id,x,z\n0,0,1\n1,1,1\n", saying="none named y")
        self.reject("x,y,x\n0,0,1\n1,1,1\n", saying="isn't the only one")
        self.reject("a,b\n0,0\n1,1\n", *settings(columns="a,c"), saying="no column 'c'; it has columns 1 to 2: a, b")
        self.reject("a,b\n0,0\n1,1\n", *settings(columns="a"), saying="must name two")
        self.reject("1\n2\n", saying="only one column")

    def test_bounds_without_width_ask_for_a_domain(self):
        self.reject("x,y\n1,0\n1,2\n", saying="every x is 1, so the bounds have no width; give --set domain")
        self.reject("x,y\n1,0\n", *settings(domain="0,0,1,2"), saying="x1 must be above x0")
        self.reject("x,y\n1,0\n", *settings(domain="0,1,2"), saying="four finite numbers")

    def test_arrays(self):
        path = self.folder / "p.NPY"
        solve = ["solve", "deposit", "--output", "out.npy", "--input", path]
        write_npy(path, (2, 3), [7, 0, 1.5, 7, 2, 3])
        self.assertEqual(charged(self.solve("--input", path, *GRID, *DOMAIN, *settings(columns="3,2"))), TWO)
        self.refused(*solve, saying="transpose it")
        write_npy(path, (2, 2), [0, 0, 1, float("nan")])
        self.refused(*solve, saying="element [1][1] is NaN")
        write_npy(path, (4,), [0, 0, 1, 1])
        self.refused(*solve, saying="has 1 axis")


if __name__ == "__main__":
    unittest.main()
