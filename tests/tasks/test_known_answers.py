"""Public graphs: their counts, and how many colours greedy colouring needs, largest degree first."""

import unittest

from colouring import ColouringTest
from support import data_folder

DATA = data_folder()
# Nodes, edges and greedy's colours, where they were worked out apart from this project.
KNOWN = {
    "graphs/as20graph.txt": (6474, 12572, 11),
    "graphs/bcspwr10.mtx": (5300, 8271, 5),
    "graphs/Erdos971.mtx": (472, 1314, 9),
    "formats/karate.mtx": (34, 78, None),
    "formats/west0067.mtx": (67, 287, None),
    "formats/skew_int32.mtx": (6, 10, None),
    "formats/full_symmetric.mtx": (4, 6, None),
    "formats/4.mtx": (14, 53, None),
    "formats/4.gr": (14, 53, None),
    "formats/4.el": (13, 53, None),  # an edge list can't name the node that has no edge
    "formats/4.wel": (13, 53, None),
}


def read_edges(path):
    rows = [line.lstrip("a").split() for line in path.read_text().splitlines() if line[0] not in "#%cp"]
    if len(rows[-1]) == 1:  # dense, and without zeros
        return {(a, b) for b in range(1, int(rows[0][0]) + 1) for a in range(1, b)}
    pairs = (sorted(map(int, row[:2])) for row in rows[path.suffix == ".mtx" :])
    return {(a, b) for a, b in pairs if a != b}


def greedy_colours(edges):
    neighbours = {}
    for a, b in edges:
        neighbours.setdefault(a, []).append(b)
        neighbours.setdefault(b, []).append(a)
    colours = {}
    for node in sorted(neighbours, key=lambda node: (-len(neighbours[node]), node)):
        taken = {colours.get(other) for other in neighbours[node]}
        colours[node] = next(colour for colour in range(len(taken) + 1) if colour not in taken)
    return len(set(colours.values()))


class KnownAnswers(ColouringTest):
    def test_each_graph_is_read_whole_and_coloured_nearly_as_well_as_greedy(self):
        for name, (nodes, edge_count, greedy) in KNOWN.items():
            edges = read_edges(DATA / name)
            for seed in (1, 2, 3) if greedy else (1,):
                with self.subTest(name, seed=seed):
                    how = ["--variant", "serial/plain", "--threads", 1, "--seed", seed]
                    colours = self.colours("--input", DATA / name, *how)
                    self.assertEqual((len(colours), len(edges)), (nodes, edge_count))
                    self.assertIn(f"{nodes} nodes and {edge_count} edges", self.said)
                    self.assert_proper(colours, edges)
                    self.assertLessEqual(len(set(colours.values())), (greedy or greedy_colours(edges)) + 2)


if __name__ == "__main__":
    unittest.main()
