"""CSV as spreadsheets save it, read row by row, and CSV that a spreadsheet opens safely."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, TextIO

from certify.formats.csv_numbers import DecimalMark, decimal_mark, is_number, parse_cell
from certify.formats.files import write_text
from certify.formats.numbers import Ratio, plain_ratio, quoted
from certify.model import limits
from certify.model.errors import InputError
from certify.model.numbers import exact_text, to_decimal

if TYPE_CHECKING:
    from _csv import Reader

Cell = str | int | float | Fraction | None

_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
# The separator and the decimal mark are judged from the head of the file.
_HEAD_LINES = 200
_HEAD_CELLS = 5_000
# With room for decimal commas and padding.
_MOST_CELLS = 4 * limits.PAYOFFS


def _rows(lines: Iterable[str], separator: str) -> "Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(head: list[str]) -> str:
    """The first candidate that splits most rows. A comma comes late: it may be a decimal mark."""
    lines = [line[:20_000] for line in head if line.strip() and not line.startswith("#")]
    for candidate in "\t;|,":
        splits = Counter(len(row) > 1 for row in _rows(lines, candidate))
        if splits[True] >= max(splits[False], 1):
            return candidate
    last = lines[-1].split() if lines else []
    return " " if len(last) > 1 and all(map(is_number, last[1:])) else ","


class Sheet:
    """Iterating gives (line, cells) for each row that holds anything, with the cells stripped."""

    def __init__(self, file: TextIO, name: str, most_bytes: int) -> None:
        self.name = name
        lines = self._lines(file, most_bytes)
        head = list(islice(lines, _HEAD_LINES))
        declared = _SEP_LINE.fullmatch(head[0]) if head else None
        if declared:
            head[0] = "\n"
        try:
            self.separator = declared[1] if declared else _separator(head)
            cells = islice(chain.from_iterable(_rows(head, self.separator)), _HEAD_CELLS)
            self._mark = decimal_mark(cells)
        except (csv.Error, ValueError) as error:
            self.fail(0, f"is not a CSV file: {error}")
        self._reader = _rows(chain(head, lines), self.separator)

    def _lines(self, file: TextIO, most_bytes: int) -> Iterator[str]:
        room = most_bytes
        while line := file.readline(room + 1):
            room -= len(line)
            if room < 0:
                self.fail(0, f"is larger than the limit of {most_bytes >> 20} MiB")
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
        if not cell:
            self.fail(line, f"{column}: is empty; write a number")
        # Where commas separate the cells, a point is no mark of thousands.
        usual: DecimalMark | None = "." if self.separator != ";" and "," not in cell else None
        try:
            return parse_cell(cell, self._mark or usual)
        except InputError as error:
            self.fail(line, f"{column}: {error}")

    def ratios(self, cells: list[str], line: int, first_column: int) -> Iterator[Ratio]:
        """`number` for a row of cells, and quick for plain ones."""
        mark = self._mark or ("." if self.separator != ";" else None)
        for column, cell in enumerate(cells, first_column):
            plain = mark == "." or "." not in cell
            quick = plain and plain_ratio(cell.replace(",", ".") if mark == "," else cell)
            yield quick or self.number(cell, line, f"column {column}").as_integer_ratio()

    def whole(self, cell: str, line: int, column: str) -> int:
        if cell.isascii() and cell.isdigit() and len(cell) < 20:
            return int(cell)
        value = self.number(cell, line, column)
        if value.denominator != 1:
            self.fail(line, f"{column}: {quoted(cell)} is not a whole number")
        return value.numerator


@contextmanager
def open_sheet(path: Path, most_bytes: int) -> Iterator[Sheet]:
    try:
        if path.stat().st_size > most_bytes:
            raise InputError(f"{path}: is larger than the limit of {most_bytes >> 20} MiB")
        with path.open(encoding="utf-8-sig", newline="") as file:
            yield Sheet(file, str(path), most_bytes)
    except UnicodeDecodeError:
        raise InputError(f'{path}: is not UTF-8 text; save it as "CSV UTF-8"') from None
    except BrokenPipeError:
        raise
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
