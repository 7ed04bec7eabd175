"""CSV as spreadsheets save it, read row by row, and CSV that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NoReturn, TextIO

from certify.formats.csv_numbers import decimal_mark, looks_like_number, parse_cell
from certify.formats.files import write_text
from certify.formats.inputs import register, require_size
from certify.formats.numbers import quoted
from certify.model import limits
from certify.model.errors import InputError
from certify.model.numbers import exact_text, to_decimal

Cell = str | int | float | Fraction | None

_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
# The separator and the decimal mark are judged from the head of the file.
_HEAD_LINES = 200
_HEAD_CELLS = 5_000
# With room for decimal commas and padding.
_MOST_CELLS = 4 * limits.PAYOFFS


def _separator(head: list[str]) -> str:
    """The first candidate that splits most rows. A comma comes late: it may be a decimal mark."""
    text = re.sub('"[^"]*"', "0", "".join(line for line in head if not line.startswith("#")))
    lines = [line for line in text.splitlines() if line.strip()] or [""]
    for candidate in "\t;|,":
        if 2 * sum(candidate in line for line in lines) >= len(lines):
            return candidate
    last = lines[-1].split()[1:]
    return " " if last and all(map(looks_like_number, last)) else ","


class Sheet:
    """Iterating gives (line, cells) for each row that holds anything, with the cells stripped."""

    def __init__(self, file: TextIO, name: str, most_bytes: int) -> None:
        self.name = name
        lines = self._lines(file, most_bytes)
        head = list(islice(lines, _HEAD_LINES))
        declared = _SEP_LINE.fullmatch(head[0]) if head else None
        if declared:
            head[0] = "\n"
        self.separator = declared[1] if declared else _separator(head)
        rows = partial(csv.reader, delimiter=self.separator, skipinitialspace=True)
        try:
            self._mark = decimal_mark(islice(chain.from_iterable(rows(head)), _HEAD_CELLS))
        except (csv.Error, ValueError) as error:
            self.fail(0, f"is not a CSV file: {error}")
        self._reader = rows(chain(head, lines))

    def _lines(self, file: TextIO, most_bytes: int) -> Iterator[str]:
        size = 0
        while line := file.readline(most_bytes - size + 1):
            require_size(self.name, size := size + len(line), most_bytes)
            if len(line) > _MOST_CELLS and max(map(line.count, "\t;|, ")) > _MOST_CELLS:
                self.fail(0, f"has a row of more than {limits.PAYOFFS:,} cells")
            yield line

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        line = self._reader.line_num + 1
        try:
            for row in self._reader:
                cells = [cell.strip() for cell in row]
                if any(cells):
                    yield line, cells
                line = self._reader.line_num + 1
        except csv.Error as error:
            self.fail(line, f"is not a CSV row: {error}; is a quotation mark left open?")

    def fail(self, line: int, cause: str) -> NoReturn:
        raise InputError(f"{self.name}:{line}: {cause}" if line else f"{self.name}: {cause}")

    def number(self, cell: str, line: int, column: str) -> Fraction:
        """`column` names the cell's column in a message."""
        try:
            return Fraction(*parse_cell(self._mark, self.separator, cell))
        except InputError as error:
            self.fail(line, f"{column}: {error}")

    def whole(self, cell: str, line: int, column: str) -> int:
        if cell.isascii() and cell.isdigit() and len(cell) < 20:
            return int(cell)
        value = self.number(cell, line, column)
        if value.denominator != 1:
            self.fail(line, f"{column}: {quoted(cell)} is not a whole number")
        return value.numerator


@contextmanager
def open_sheet(path: Path, most_bytes: int, name: str = "") -> Iterator[Sheet]:
    """`name` is that of the file of which this is a copy."""
    register(path)
    try:
        require_size(path, path.stat().st_size, most_bytes)
        with path.open(encoding="utf-8-sig", newline="") as file:
            yield Sheet(file, name or str(path), most_bytes)
    except UnicodeDecodeError:
        raise InputError(f'{name or path}: is not UTF-8 text; save it as "CSV UTF-8"') from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


def unguarded(cell: str) -> str:
    """A name without the apostrophe that `csv_text` puts before what looks like a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def _written(cell: Cell) -> str:
    if isinstance(cell, str):
        return "'" + cell if _FORMULA.match(cell) else cell
    if isinstance(cell, Fraction):
        # A spreadsheet reads 10/11 as a date.
        return exact_text(cell) if cell.denominator == 1 else f"{to_decimal(cell, 17):g}"
    return "" if cell is None else str(cell)


def csv_text(rows: Iterable[Sequence[Cell]]) -> str:
    """Strings stay text in a spreadsheet, so pass numbers as numbers. Fractions get 17 digits."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_written(cell) for cell in row] for row in rows)
    return buffer.getvalue()


def write_csv(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    text = csv_text(rows)
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    write_text(path, text if text.isascii() else "\ufeff" + text)
