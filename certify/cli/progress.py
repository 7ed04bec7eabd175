"""Progress on standard error, once a job has run long enough to need it."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from certify.model.progress import Progress

_QUIET_SECONDS = 2.0
_CLEAR_LINE = "\r\x1b[K"


@contextmanager
def shown_progress() -> Iterator[Progress]:
    on_terminal = sys.stderr.isatty()
    due = time.monotonic() + _QUIET_SECONDS

    def show(stage: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + (0.1 if on_terminal else 5.0)
            line = f"{stage}: {done:,} of {total:,}" if total > 1 else stage
            sys.stderr.write(_CLEAR_LINE + line if on_terminal else line + "\n")
            sys.stderr.flush()

    try:
        yield show
    finally:
        if on_terminal:
            sys.stderr.write(_CLEAR_LINE)
