"""Graphs of awkward shapes, from file to CSV."""

import itertools
import random
import unittest

from colouring import ColouringTest
from support import settings

SERIAL = ["--variant", "serial/flat", "--threads", 1]


class Solve(ColouringTest):
    def solve_edges(self, edges, how=SERIAL):
        (self.folder / "graph.txt").write_text("".join(f"{a} {b}\n" for a, b in edges))
        colours = self.colours("--input", "graph.txt", *how)
        self.assertEqual(list(colours), sorted({node for edge in edges for node in edge}))
        self.assert_proper(colours, edges)
        return colours

    def test_isolated_nodes_are_listed(self):
        for nodes in (1, 5):
            (self.folder / "graph.col").write_text(f"p edge {nodes} 0\n")
            self.assertEqual(self.colours("--input", "graph.col"), dict.fromkeys(range(1, nodes + 1), 0))

    def test_a_clique_of_70_takes_70_colours(self):
        colours = self.solve_edges(list(itertools.combinations(range(70), 2)))
        self.assertEqual(sorted(colours.values()), list(range(70)))

    def test_a_star_of_100000_leaves(self):
        colours = self.solve_edges([(1, leaf) for leaf in range(2, 100_002)])
        self.assertLessEqual(len(set(colours.values())), 3)

    def test_ids_come_back_as_they_were_with_loops_and_repeats(self):
        draw = random.Random(1)
        ids = [0, 1, 2**32, 2**53 + 1, 2**64 - 1, *(draw.getrandbits(60) for _ in range(60))]
        edges = [(draw.choice(ids), draw.choice(ids)) for _ in range(400)]
        self.solve_edges([*edges, *edges[:50], *zip(ids, ids), (77, 77)])

    def test_every_variant_but_locked_gives_the_same_colours_at_any_thread_count(self):
        draw = random.Random(2)
        edges = [(draw.randrange(300), int(300 * draw.random() ** 3)) for _ in range(2000)]
        expected = self.solve_edges(edges)
        names = [name for name in self.variants("tasks") if not name.startswith("cuda/")]
        self.assertIn("pthreads/locked", names)
        for name, threads in zip(names, itertools.cycle((3, 1, 7, 2, 5))):
            with self.subTest(name, threads=threads):
                colours = self.solve_edges(edges, ["--variant", name, "--threads", threads])
                if not name.endswith("/locked"):
                    self.assertEqual(colours, expected)

    def test_locks_under_contention(self):
        for graph, nodes in (("clique", 20), ("star", 3000)):
            point = settings(graph=graph, nodes=nodes)
            colours = self.colours(*point, "--variant", "pthreads/locked", "--threads", 7)
            pairs = itertools.combinations(colours, 2) if graph == "clique" else ((1, leaf) for leaf in colours)
            self.assert_proper(colours, pairs)

    def test_the_seed_and_the_kinds_decide_the_colours(self):
        first, *others = (
            self.colours(*SERIAL, *settings(nodes=500, kinds=kinds), "--seed", seed)
            for kinds, seed in ((24, 1), (24, 1), (23, 1), (24, 2))
        )
        self.assertEqual([other == first for other in others], [True, False, False])

    def test_bad_input_exits_2_with_the_line_and_writes_nothing(self):
        banner = "%%MatrixMarket matrix coordinate pattern general\n"
        for name, text, saying in (
            ("high.mtx", banner + "3 3 2\n1 2\n2 4\n", "high.mtx: line 4: node 4 is outside"),
            ("few.mtx", banner + "3 3 2\n1 2\n", "few.mtx: line 3: the file ends after 1 of the 2"),
            ("high.gr", "p sp 3 1\na 9 1 1\n", "high.gr: line 2: node 9 is outside"),
            ("few.col", "p edge 3 3\ne 1 2\n", "few.col: line 2: the file ends after 1 of the 3"),
        ):
            (self.folder / name).write_text(text)
            self.refused("solve", "tasks", "--input", name, "--output", "out.csv", saying=saying)
        self.refused("solve", "tasks", "--output", "out.npy", saying="must end in .csv")
        self.refused("solve", "tasks", *settings(nodes="1e9"), "--output", "out.csv", saying="the limit is")
        self.assertEqual(list(self.folder.glob("out.*")), [])


if __name__ == "__main__":
    unittest.main()
