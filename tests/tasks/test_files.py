"""Graphs whose files could mean two things, named nodes, and edges in arrays."""

import csv
import gzip
import unittest

from support import CommandTest, settings, write_npy

SOLVE = ["solve", "tasks", "--variant", "serial/flat", "--threads", 1, "--output", "out.csv"]

# A file, what its refusal says, and the nodes and the number of edges that each setting makes of it.
DOUBTFUL = [
    ("0,1\n5,6\n6,7\n", "don't occur again", {"header=yes": ("5 6 7", 2), "header=no": ("0 1 5 6 7", 3)}),
    ("9 2\n1 2\n2 3\n", "count the nodes", {"header=yes": ("1 2 3", 2), "header=no": ("1 2 3 9", 3)}),
    ("3 3 1\n1 2 7\n", "count the nodes", {"header=yes": ("1 2", 1), "header=no": ("1 2 3", 1)}),
    ("p,q\nx,y\ny,z\n", "don't occur again", {"header=yes": ("x y z", 2), "header=no": ("p q x y z", 3)}),
    ("p q\nq r\n1 2\n", "could name nodes", {"header=yes": ("1 2", 1), "header=no": ("1 2 p q r", 3)}),
    ("p q\nq #r\n#r p\n", "comment or a row", {"comments=yes": ("#r p q", 2), "comments=no": ("#r p q", 3)}),
    ("0 4 9\n4 0 2\n9 2 0\n", "adjacency matrix", {"columns=1,2": ("0 2 4 9", 2)}),
    ("5 4\n2 3 4 5\n1\n1\n1\n1\n", "METIS", {}),
    ("4 4\n2 4\n1 3\n2 4\n1 3\n", "METIS", {}),
    ("% bip positive\n1 1 5\n1 2 3\n", "bipartite KONECT", {}),
    ("p,q,\nq,r,3\n", "titles or edges", {"header=no": ("p q r", 2)}),
    ("from,to\n-,-\n1,2\n", "the first edge has names for nodes", {}),
    ("*Vertices 2\n*Edges\n1 2\n", "Pajek", {}),
    ("time,a,b\n9,1,2\n9,2,3\n", "1 to 3: time, a, b hold the nodes; choose two with --set columns=A,B", {}),
    ("# weight a b\n9 1 2\n9 2 3\n", "1 to 3: weight, a, b", {}),
]


class Files(CommandTest):
    def setUp(self):
        super().setUp()
        self.require_formats("tables")

    def saved(self, text):
        (self.folder / "graph.txt").write_text(text)
        return ["--input", "graph.txt"]

    def graph(self, *arguments):
        said = self.offbench(*SOLVE, *arguments).stderr
        with open(self.folder / "out.csv", newline="") as file:
            self.colours = dict(list(csv.reader(file))[1:])
        return " ".join(self.colours), int(said.split(" nodes and ")[1].split()[0])

    def test_the_refusal_names_options_that_give_each_meaning(self):
        for text, saying, meanings in DOUBTFUL:
            message = self.offbench(*SOLVE, *self.saved(text), code=2).stderr
            self.assertIn(saying, message)
            for setting, expected in meanings.items():
                with self.subTest(text, setting=setting):
                    self.assertIn(setting, message)
                    self.assertEqual(self.graph(*self.saved(text), "--set", setting), expected)

    def test_columns_by_name(self):
        for text in ("time,a,b\n9,1,2\n9,2,3\n", "# weight a b\n9 1 2\n9 2 3\n"):
            self.assertEqual(self.graph(*self.saved(text), *settings(columns="a,b")), ("1 2 3", 2))
        numbered = self.saved("0,1,2\n5,6,9\n6,7,9\n")
        self.assertEqual(self.graph(*numbered, *settings(header="yes", columns="1,2")), ("5 6 7", 2))

    def test_named_nodes_come_back_as_text(self):
        self.graph(*self.saved('target,source\nNew York,=1+1\n"Say ""a,b""",New York\n=1+1,"Say ""a,b"""\n'))
        self.assertEqual(list(self.colours), ["'=1+1", "New York", 'Say "a,b"'])
        self.assertEqual(len(set(self.colours.values())), 3)
        self.assertEqual(self.graph(*self.saved("a,b,weight\nv2,v1,3\nv1,v3,4\n")), ("v1 v2 v3", 2))
        for text in ("Room 1,Room 2\nRoom 2,Room 3\n", "from\tto\nRoom 1\tRoom 2\nRoom 2\tRoom 3\n"):
            self.assertEqual(self.graph(*self.saved(text)), ("Room 1 Room 2 Room 3", 2))
        self.assertEqual(self.graph(*self.saved("a b {'w': 1, 'c': 2}\nb c {'w': 3, 'c': 4}\n")), ("a b c", 2))

    def test_arrays(self):
        path = self.folder / "edges.npy"
        write_npy(path, (3, 2), [7, 2**53 + 1, 2**53, 7, 7, 7], "<i8")
        self.assertEqual(self.graph("--input", path), (f"7 {2**53} {2**53 + 1}", 2))
        for shape, values, saying in (
            ((2, 3), [0, 1, 2, 1, 2, 0], "Transpose it"),
            ((3, 3), [0, 1, 0, 0, 0, 1, 1, 0, 0], "adjacency matrix"),
            ((1, 2), [1, -1], "element [0][1], -1, is not a node id"),
            ((1, 2), [1, 2**24], "may have been rounded"),
            ((2,), [0, 1], "N×2"),
        ):
            write_npy(path, shape, values)
            self.refused(*SOLVE, "--input", path, saying=saying)

    def test_gzipped_files_keep_their_format(self):
        self.require_formats(".npz")
        (self.folder / "g.mtx.gz").write_bytes(
            gzip.compress(b"%%MatrixMarket matrix coordinate pattern general\n3 3 1\n1 2\n")
        )
        self.assertEqual(self.graph("--input", "g.mtx.gz"), ("1 2 3", 1))


if __name__ == "__main__":
    unittest.main()
