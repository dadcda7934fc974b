"""Runs `deposit` on particles that a test makes up."""

from support import CommandTest, read_npy, settings, write_npy

DEFAULTS = {
    "nx": 50,
    "ny": 300,
    "steps": 1,
    "move": "on",
    "boundary": "absorb",
    "births": 0,
    "speed": 0.1,
    "moving": 1,
    "distribution": "uniform",
}


def one_point(**values):
    """Fixes every parameter, which leaves one point of a suite."""
    return settings(**{**DEFAULTS, **values})


class DepositTest(CommandTest):
    def in_grid_units(self, particles, nx, ny):
        """Saves rows of (x, y) or (x, y, vx, vy), and gives the arguments that read them as they are."""
        path = self.folder / "particles.npy"
        write_npy(path, (len(particles), len(particles[0])), [v for row in particles for v in row], "<f8")
        return ["--input", path, *settings(nx=nx, ny=ny, domain=f"0,{nx - 1},0,{ny - 1}")]

    def solve(self, *arguments, variant="serial/private"):
        """The grid as a list of rows. What the program said is left in self.said."""
        done = self.offbench("solve", "deposit", "--variant", variant, "--output", "grid.npy", *arguments)
        self.said = done.stderr
        (ny, nx), values = read_npy(self.folder / "grid.npy")
        return [list(values[y * nx : (y + 1) * nx]) for y in range(ny)]


def charged(grid):
    """The nodes that aren't 0, by (x, y)."""
    return {(x, y): value for y, row in enumerate(grid) for x, value in enumerate(row) if value}
