"""Standard output that never loses text in silence, and standard error that never stops a job."""

import io
import os
import sys
from typing import TextIO

from certify.cli.exits import Exit


class _Stream(io.TextIOWrapper):
    """Its buffer finishes a short write, which Python's unbuffered streams drop."""

    def __init__(self, number: int, original: TextIO | None) -> None:
        if original is None:
            # A closed stream's number would go to the next file that is opened.
            os.dup2(os.open(os.devnull, os.O_RDONLY), number)
            os.set_inheritable(number, True)
        buffer = open(number, "wb", closefd=False)  # noqa: SIM115
        super().__init__(buffer, original.encoding if original else None, "backslashreplace")

    def write(self, text: str) -> int:
        try:
            super().write(text)
            self.flush()
        except OSError as error:
            # Python flushes what is left once more as it ends.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            if self is sys.stdout and isinstance(error, BrokenPipeError):
                sys.exit(Exit.CLOSED_PIPE)
            if self is sys.stdout:
                sys.stderr.write(f"error: standard output: cannot be written: {error.strerror}\n")
                sys.exit(Exit.BAD_INPUT)
        return len(text)


def guard_streams() -> None:
    """Leaves alone a stream that the caller has put in the place of Python's own."""
    if sys.stdout is sys.__stdout__:
        sys.stdout = _Stream(1, sys.stdout)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _Stream(2, sys.stderr)
