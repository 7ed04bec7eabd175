"""The finished points of a sweep, one JSON line each, so that a killed sweep loses none."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

from certify.formats.csv_rows import Cell
from certify.formats.files import require_writable, writing
from certify.formats.numbers import parse_number
from certify.model import limits
from certify.model.numbers import exact_text


def _encoded(cell: Cell) -> object:
    return {"exact": exact_text(cell)} if isinstance(cell, Fraction) else cell


def _decoded(exact: dict[str, str]) -> Fraction:
    return parse_number(exact["exact"], limits.WITNESS_DIGITS)


def read_journal(path: Path) -> dict[str, tuple[Cell, ...]]:
    """By each point's key. A line that was cut short is a point that is still to do."""
    finished = {}
    with suppress(OSError), path.open("rb") as file:
        for line in file:
            with suppress(ValueError, TypeError, KeyError):
                key, *cells = json.loads(line, object_hook=_decoded)
                finished[key] = tuple(cells)
    return finished


@contextmanager
def appending(path: Path) -> Iterator[Callable[[str, Sequence[Cell]], None]]:
    def append(key: str, cells: Sequence[Cell]) -> None:
        # The break comes first, to end whatever a killed run left unfinished.
        line = "\n" + json.dumps([key, *map(_encoded, cells)])
        with writing(path):
            file.write(line.encode())

    require_writable(path)
    with writing(path):
        file = path.open("ab", buffering=0)
    with file:
        yield append
