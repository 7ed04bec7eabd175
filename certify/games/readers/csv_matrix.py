"""One player's payoffs from a spreadsheet, with or without labels."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path

from certify.formats.csv_numbers import is_number
from certify.formats.csv_rows import Sheet, open_sheet, unguarded
from certify.formats.numbers import quoted
from certify.formats.payoffs import Payoffs
from certify.model import limits
from certify.model.game import Matrix

Row = tuple[int, list[str]]

# Meant as a payoff, though it is none: this must be refused, and never taken for a label.
_BROKEN_NUMBER = re.compile(
    r"[+-]?(?:[0-9.,]+(?:e[+-]?[0-9]+)?(?:/[0-9.]+)?|nan|inf|infinity)|#[A-Z/0]+[!?]|#N/A",
    re.IGNORECASE,
)
_LABELS = (
    "labels go in the first row and column, and where they look like numbers, "
    "write us\\them in the top left cell"
)
_TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)


@dataclass(frozen=True)
class LabelledMatrix:
    matrix: Matrix
    row_names: tuple[str, ...] | None = None
    column_names: tuple[str, ...] | None = None


def _is_name(cell: str) -> bool:
    return bool(cell) and not _BROKEN_NUMBER.fullmatch(cell) and not is_number(cell)


def _rows(sheet: Sheet) -> list[Row]:
    """The rows, without the empty cells to their right."""
    rows, count = [], 0
    for line, cells in sheet:
        while not cells[-1]:
            cells.pop()
        rows.append((line, cells))
        count += max(len(cells) - 1, 1)
        if count > 2 * limits.PAYOFFS + 100:
            sheet.fail(line, f"has more than {limits.PAYOFFS:,} payoffs")
    return rows


def _split(sheet: Sheet, rows: list[Row]) -> tuple[Row | None, list[Row]]:
    """The row of column labels, if any, and the rows of payoffs. Titles are dropped."""
    wordy = list(takewhile(lambda row: all(map(_is_name, filter(None, row[1]))), rows))
    body = rows[len(wordy) :]
    if not body:
        sheet.fail(rows[-1][0] if rows else 1, "holds no payoffs; write a row per leader action")
    margin = min(next(i for i, cell in enumerate(cells) if cell) for _, cells in body)
    first = body[0][1]
    if len(body) > 1 and len(first) > margin and (not first[margin] or "\\" in first[margin]):
        header: Row | None = body.pop(0)
    else:
        header = wordy[-1] if wordy else None
    if header and sum(map(bool, header[1])) == 1 and len(header[1]) < len(body[0][1]):
        header = None  # a title
    return header and (header[0], header[1][margin:]), [(n, cells[margin:]) for n, cells in body]


def _names(sheet: Sheet, labels: list[tuple[int, str]]) -> tuple[str, ...]:
    uses: Counter[str] = Counter()
    for line, label in labels:
        uses[label] += 1
        if not label or uses[label] > 1:
            cause = f"the label {quoted(label)} is repeated" if label else "a label is missing"
            sheet.fail(line, f"{cause}; give each action a name of its own")
    return tuple(unguarded(label) for _, label in labels)


def _payoffs(sheet: Sheet, body: list[Row], skip: int) -> Matrix:
    width = len(body[0][1]) - skip
    if len(body) * width > limits.PAYOFFS:
        sheet.fail(body[-1][0], f"has more than {limits.PAYOFFS:,} payoffs")
    payoffs = Payoffs(partial(sheet.fail, 0))
    for line, cells in body:
        if len(cells) - skip != width:
            sheet.fail(
                line,
                f"has {len(cells) - skip} payoffs, but line {body[0][0]} has {width}; "
                "write one per follower action, and nothing below the table",
            )
        edge = [] if skip else cells if line == body[0][0] else cells[:1]
        for column, cell in enumerate(edge, 1):
            if _is_name(cell):
                sheet.fail(line, f"column {column}: {quoted(cell)} is not a number; {_LABELS}")
        for ratio in sheet.ratios(cells[skip:], line, skip + 1):
            payoffs.add(ratio)
    return payoffs.by_rows(width)


def _refuse_total(sheet: Sheet, line: int, label: str, lines: Iterable[Sequence[int]]) -> None:
    """A last row or column of sums would pass for one more action."""
    if _TOTAL.fullmatch(label) and all(sum(values[:-1]) == values[-1] for values in lines):
        sheet.fail(line, f"{quoted(label)} sums the others; remove it, or rename the action")


def _refuse_lost_payoff(sheet: Sheet, header: Row, body: list[Row]) -> None:
    """Among numbers alone, an empty corner means labels only if they count up, as pandas' do."""
    axes = [header[1][1:], [cells[0] for _, cells in body]]
    if header[1][0] or any(_is_name(label) for axis in axes for label in axis):
        return
    counting = (
        axis in ([str(k + first) for k in range(len(axis))] for first in (0, 1)) for axis in axes
    )
    if not all(counting) or max(map(len, axes)) < 2:
        sheet.fail(header[0], f"column 1: is empty; write its payoff. Or else, {_LABELS}")


def read_matrix(path: Path) -> LabelledMatrix:
    with open_sheet(path, limits.INSTANCE_BYTES) as sheet:
        header, body = _split(sheet, _rows(sheet))
    width = len(body[0][1])
    labels = header[1] if header else []
    has_corner = bool(labels) and len(labels) == width and (not labels[0] or "\\" in labels[0])
    named = width > 1 and (has_corner or all(_is_name(cells[0]) for _, cells in body))
    if header and has_corner:
        _refuse_lost_payoff(sheet, header, body)
    matrix = _payoffs(sheet, body, int(named))
    row_names = _names(sheet, [(line, cells[0]) for line, cells in body]) if named else None
    _refuse_total(sheet, body[-1][0], body[-1][1][0], matrix.columns)
    if not header:
        return LabelledMatrix(matrix, row_names)
    if len(labels) not in (width, width - named):
        sheet.fail(header[0], f"has {len(labels)} labels above {width - named} columns of payoffs")
    _refuse_total(sheet, header[0], labels[-1], zip(*matrix.columns, strict=True))
    column_names = _names(sheet, [(header[0], label) for label in labels[named - width :]])
    return LabelledMatrix(matrix, row_names, column_names)
