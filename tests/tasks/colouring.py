"""Solves a graph through the command line, and checks the answer without any of the program's code."""

from support import CommandTest


class ColouringTest(CommandTest):
    def colours(self, *arguments):
        self.said = self.offbench("solve", "tasks", *arguments, "--output", "colours.csv").stderr
        header, *rows = (self.folder / "colours.csv").read_text().splitlines()
        self.assertEqual(header, "node,colour")
        colours = dict(tuple(map(int, row.split(","))) for row in rows)
        self.assertEqual(len(colours), len(rows))
        return colours

    def assert_proper(self, colours, edges):
        self.assertEqual([(a, b) for a, b in edges if a != b and colours[a] == colours[b]], [])
