"""What frontier's tests of the command line share."""

from support import CommandTest, read_npy, settings, write_npy

QUIET = {"OMP_WAIT_POLICY": "passive"}


class VolumeTest(CommandTest):
    def write(self, shape, values, seeds):
        """Writes a volume and its seeds, which are given by voxel number, and returns the options for them."""
        write_npy(self.folder / "in.npy", shape, values, "<f8")
        write_npy(self.folder / "seeds.npy", shape, [seeds.get(i, 0) for i in range(len(values))], "<f8")
        return ["--input", "in.npy", "--seeds", "seeds.npy"]

    def solve(self, *options, **values):
        """The labels and the distances."""
        outputs = ["--output", "labels.npy", "--distance", "far.npy"]
        self.offbench("solve", "frontier", *options, *settings(**values), *outputs, "--threads", 1)
        return [list(read_npy(self.folder / name)[1]) for name in ("labels.npy", "far.npy")]

    def solve_everywhere(self, *options, **values):
        """As solve. Every variant gives that very answer, since `check` holds each to the same keys exactly."""
        values = {"neighbours": 18, "stride": 10, "spacing": "auto", "steps": 1, **values}  # or `check` sweeps them
        once = ["--scenario", "resident", "--threads", 2]
        self.offbench("check", "frontier", *options, *settings(**values), *once, env=QUIET)
        return self.solve(*options, **values)
