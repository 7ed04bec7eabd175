"""Payoffs from a spreadsheet, with or without labels."""

import re
from collections import Counter
from functools import partial
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import NoReturn

from certify.formats.csv_numbers import decimal_mark, looks_like_number, parse_cell
from certify.formats.csv_rows import Sheet, open_sheet, unguarded
from certify.formats.files import tell
from certify.formats.numbers import quoted
from certify.games.readers.table import Table, read_cells
from certify.model import job_limits, limits

Row = tuple[int, list[str]]

# Without its brackets or its space, 2,1 is one number. So is (1,05).
_PAIRS = [
    re.compile(r"[(\[]([^,;]+),(?!0[0-9])([^,;]+)[)\]]"),
    re.compile(r"[(\[]?+([^;]+?)(?:;|,\s)([^;)\]]+)[)\]]?"),
]
_LABELS = (
    "labels go in the first row and column, and where they look like numbers, "
    "write us\\them in the top left cell"
)


def _pair(cell: str) -> re.Match[str] | None:
    return _PAIRS[0].fullmatch(cell) or _PAIRS[1].fullmatch(cell) if len(cell) < 5000 else None


def _is_name(cell: str) -> bool:
    return bool(cell) and not looks_like_number(cell)


def _rows(sheet: Sheet) -> list[Row]:
    """The rows, without the empty cells to their right."""
    rows, count = [], 0
    for line, cells in sheet:
        while not cells[-1]:
            cells.pop()
        rows.append((line, cells))
        if (count := count + max(len(cells) - 1, 1)) > 2 * limits.PAYOFFS + 100:
            sheet.fail(line, f"has more than {limits.PAYOFFS:,} payoffs")
    return rows


def _split(sheet: Sheet, rows: list[Row]) -> tuple[Row, list[Row], int]:
    """The row of labels, perhaps empty; the rows of payoffs; and how many empty columns lead."""
    wordy = list(takewhile(lambda row: all(map(_is_name, filter(None, row[1]))), rows))
    if not (body := rows[len(wordy) :]):
        sheet.fail(rows[-1][0] if rows else 1, "holds no payoffs; write a row per leader action")
    margin = min(next(i for i, cell in enumerate(cells) if cell) for _, cells in body)
    corner = body[0][1][margin]
    header = body.pop(0) if body[1:] and (not corner or "\\" in corner) else [(0, []), *wordy][-1]
    if sum(map(bool, header[1])) == 1 and len(header[1]) < len(body[0][1]):
        header = 0, []  # a title
    return (header[0], header[1][margin:]), [(n, cells[margin:]) for n, cells in body], margin


def distinct_names(sheet: Sheet, labels: list[tuple[int, str]]) -> tuple[str, ...]:
    uses = Counter(label for _, label in labels)
    for line, label in reversed(labels):
        if not label or uses[label] > 1:
            cause = f"the label {quoted(label)} is repeated" if label else "a label is missing"
            sheet.fail(line, f"{cause}; give each action a name of its own")
    return tuple(unguarded(label) for _, label in labels)


def _may_be_labels(axes: list[list[str]]) -> bool:
    """Among numbers alone, an empty corner is a lost payoff, unless they count up as pandas' do."""
    counts = (axis in ([str(k + one) for k in range(len(axis))] for one in (0, 1)) for axis in axes)
    return any(map(_is_name, chain(*axes))) or (all(counts) and max(map(len, axes)) > 1)


def holds_pairs(path: Path) -> bool:
    with open_sheet(path, job_limits.LOG_BYTES) as sheet:
        return any(_pair(x) and not _is_name(x) for _, cells in islice(sheet, 200) for x in cells)


def read_sheet(path: Path) -> list[Table]:
    """One table, or two if every cell is a pair."""
    with open_sheet(path, job_limits.INSTANCE_BYTES) as sheet:
        (top, header), body, margin = _split(sheet, _rows(sheet))
    width, first = len(body[0][1]), [cells[0] for _, cells in body]
    cornered = len(header) == width and (not header[0] or "\\" in header[0])
    if cornered and not header[0] and not _may_be_labels([header[1:], first]):
        sheet.fail(top, f"column {margin + 1}: is empty; write its payoff. Or else, {_LABELS}")
    skip = int(width > 1 and (cornered or all(map(_is_name, first))))
    if header and len(header) not in (width, width - skip):
        sheet.fail(top, f"has {len(header)} labels above {width - skip} columns of payoffs")
    rows = [cells[skip:] for _, cells in body]

    def fail(cause: str, i: int | None = None, j: int | None = None) -> NoReturn:
        if i is not None and j is not None:
            hint = f"; {_LABELS}" * (0 in (i, j) and _is_name(rows[i][j]))
            cause = f"column {margin + skip + j + 1}: {cause}{hint}"
        elif i:
            cause += "; nothing may follow the table"
        sheet.fail(0 if i is None else body[i][0], cause)

    players = [rows]
    if all(map(_pair, chain(*rows))):
        pairs = [list(filter(None, map(_pair, row))) for row in rows]
        players = [[[pair[k].strip() for pair in row] for row in pairs] for k in (1, 2)]
    numbers = (end for cell in chain(*chain(*players)) for end in cell.split(".."))
    parse = partial(parse_cell, decimal_mark(islice(numbers, 20_000)), sheet.separator)
    ends = [read_cells(cells, parse, fail) for cells in players]
    labels = (
        distinct_names(sheet, [(line, cells[0]) for line, cells in body] * skip),
        distinct_names(sheet, [(top, label) for label in header[skip - width :]]),
    )
    skipped = body[-1][0] - len(body) - bool(header)
    steps = {
        f"took line {top} as labels": header,
        f"took column {margin + 1} as labels": skip,
        f"skipped {skipped} line{'s' * (skipped > 1)} without payoffs": skipped,
        f"skipped {margin} empty column{'s' * (margin > 1)}": margin,
        "took each cell as the payoffs of the row's and the column's player": players[1:],
    }
    if taken := ", ".join(filter(steps.get, steps)):
        tell(f"{path}: read {len(rows)}×{width - skip} payoffs; {taken}.")
    unsure = len(header) < width and not players[1:], not skip and not players[1:]
    both_ways = re.compile(r"\([^,]*,\d\d[^,]*" if players[1:] else "[^,]*,[^,]*")
    ambiguous = all(map(both_ways.fullmatch, chain(*rows)))
    return [Table(str(path), each, labels, unsure, ambiguous) for each in ends]
