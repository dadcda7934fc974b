"""A process for each peer, so that a crash, a hang or a ruined GPU context costs one entry.

Between its phases a process is stopped, so that no thread of its libraries spins while another peer is timed.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection, wait
from typing import Any, Optional

PATIENCE_S = 600  # for one phase, compilation included


class Apart:
    """`work` sends outcomes, and None at the end of each phase, after which it waits for a word."""

    def __init__(self, work: Callable[[Connection], None]) -> None:
        self.work, self.ended = work, False
        self.outcomes: list[dict[str, Any]] = []
        self.process: Optional[Any] = None

    def go_on(self) -> None:
        if self.process:
            os.kill(self.process.pid, signal.SIGCONT)
            self.pipe.send(None)
            return
        context = multiprocessing.get_context("fork")
        self.pipe: Connection
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=self.work, args=(theirs,))
        self.process.start()
        theirs.close()

    def listen(self) -> bool:
        """Takes one message, and says whether the phase goes on."""
        assert self.process
        try:
            outcome = self.pipe.recv()
        except (EOFError, ConnectionError):
            self.process.join()
            self.end("crashed", f"its process ended with status {self.process.exitcode}")
            return False
        if outcome is None:
            os.kill(self.process.pid, signal.SIGSTOP)
            return False
        self.outcomes.append(outcome)
        return True

    def end(self, status: str = "", reason: str = "") -> None:
        if status:
            self.outcomes.append({"status": status, "reason": reason})
        if self.process:
            self.process.kill()
            self.process.join()
        self.ended = True


def advance(processes: Sequence[Apart]) -> None:
    """Lets them all go through their next phase at once."""
    busy = [each for each in processes if not each.ended]
    for each in busy:
        each.go_on()
    while busy:
        ready = wait([each.pipe for each in busy], PATIENCE_S)
        for each in [] if ready else busy:
            each.end("timeout", f"it took over {PATIENCE_S} s")
        busy = [each for each in busy if not each.ended and (each.pipe not in ready or each.listen())]
