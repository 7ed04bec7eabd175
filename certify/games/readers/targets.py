"""A security game's targets from a spreadsheet, with one row each."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, islice, product
from pathlib import Path
from typing import NoReturn

from certify.formats.csv_numbers import decimal_mark, looks_like_number, parse_cell
from certify.formats.csv_rows import Sheet, open_sheet
from certify.formats.decoder.coverage import PLAYERS
from certify.formats.files import tell
from certify.formats.numbers import Ratio, quoted
from certify.games.readers.csv_matrix import Row, distinct_names
from certify.games.readers.table import Described, question_totals, read_cells
from certify.model import job_limits, limits
from certify.model.coverage import STATES
from certify.model.game import Game, Matrix

_STAKES = tuple(map("_".join, product(PLAYERS, STATES)))
_NAMES = (("name",), ("target",), ("name", "target"), ("id",), ("id", "target"))
_WANTED = f"name, {', '.join(_STAKES)}"
_TITLE_LINES = 20


def stakes_of(
    names: Sequence[str],
    cells: list[list[str]],
    parse: Callable[[str], Ratio],
    fail: Callable[..., NoReturn],
) -> Described:
    """From four cells a target, in the order of the columns above. `fail` is as in `read_cells`."""

    def ends(first: int) -> list[Matrix]:
        def at(cause: str, target: int | None = None, state: int = 0) -> NoReturn:
            fail(cause, target, first + state)

        read = read_cells([row[first : first + 2] for row in cells], parse, at)
        return [Matrix(tuple(zip(*end.columns, strict=True)), end.denominator) for end in read]

    sides = zip(ends(0), ends(2), strict=True)
    lower, upper = (Game(*pair, STATES, tuple(names)) for pair in sides)
    return Described(lower, None if upper == lower else upper)


def _words(label: str) -> tuple[str, ...]:
    """Of `Defender covered`, `defenderCovered` and `covered (defender)` alike."""
    return tuple(sorted(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", label).lower())))


def _stake(label: str) -> str | None:
    words = set(_words(label))
    named = [key for key in _STAKES if set(key.split("_")) <= words]
    return named[0] if len(named) == 1 and "not" not in words else None


def _header(sheet: Sheet, rows: list[Row]) -> tuple[int, list[int]]:
    """Its place among the rows, and the columns of the four stakes."""
    found = [[_stake(label) for label in cells] for _, cells in rows[:_TITLE_LINES]] or [[]]
    place = max(range(len(found)), key=lambda k: len(set(found[k]) - {None}))
    for key in _STAKES:
        if (count := found[place].count(key)) != 1:
            cause = f"has {count or 'no'} column{'s' * (count > 1)} `{key}`"
            sheet.fail(rows[place][0] if rows else 1, f"{cause}; the header needs {_WANTED}")
    return place, [found[place].index(key) for key in _STAKES]


def _name_column(header: list[str], body: list[Row], others: list[int]) -> int | None:
    """The one with a name's label, or else the first that holds words."""
    labelled = (k for words in _NAMES for k in others if _words(header[k]) == words)
    wordy = (k for k in others if not any(looks_like_number(row[k] or "0") for _, row in body))
    return next(chain(labelled, wordy), None)


def read_targets(path: Path) -> Described:
    """As a game of two rows, covered and uncovered."""
    with open_sheet(path, job_limits.INSTANCE_BYTES) as sheet:
        rows = list(islice(sheet, limits.TARGETS + _TITLE_LINES + 1))
    place, columns = _header(sheet, rows)
    (top, header), body = rows[place], rows[place + 1 :]
    if not body:
        sheet.fail(top, "holds no targets; write one in each row below the header")
    if len(body) > limits.TARGETS:
        sheet.fail(body[limits.TARGETS][0], f"has more than {limits.TARGETS:,} targets")
    while not header[-1]:
        header.pop()
    for line, row in body:
        if any(row[len(header) :]):
            cause = "has more cells than the header; put a name or a number with a comma in quotes"
            sheet.fail(line, cause)
        if len(row) <= max(columns):
            sheet.fail(line, "has fewer cells than the header; nothing may follow the table")
        row.extend([""] * (len(header) - len(row)))

    def fail(cause: str, target: int | None = None, column: int = 0) -> NoReturn:
        if target is None:
            sheet.fail(0, cause)
        sheet.fail(body[target][0], f"{_STAKES[column]}: {cause}")

    cells = [[row[k] for k in columns] for _, row in body]
    numbers = (end for cell in chain(*cells) for end in cell.split(".."))
    parse = partial(parse_cell, decimal_mark(islice(numbers, 20_000)), sheet.separator)
    others = [k for k in range(len(header)) if k not in columns]
    named = _name_column(header, body, others)
    labels = [
        (line, f"T{number}" if named is None else row[named])
        for number, (line, row) in enumerate(body, 1)
    ]
    for line, label in labels:
        if len(label) > job_limits.TARGET_NAME:
            sheet.fail(line, f"a name is longer than {job_limits.TARGET_NAME} characters")
    names = distinct_names(sheet, labels)
    read = stakes_of(names, cells, parse, fail)
    sides = read.game.leader, read.game.follower
    across = [row for side in sides for row in zip(*side.columns, strict=True)]
    question_totals(f"{path}: the target", names, across)
    if unread := [quoted(header[k]) for k in others if k != named and header[k]]:
        tell(f"{path}: read {len(body):,} targets, and left out {', '.join(unread[:5])}.")
    return read
