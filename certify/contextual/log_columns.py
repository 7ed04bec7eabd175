"""The header of a platform's log, and the cells of one row."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from unicodedata import normalize

from certify.formats.csv_rows import Sheet, unguarded
from certify.formats.numbers import quoted
from certify.kernel.markets.values import Arm, ExactVector
from certify.model import job_limits, limits
from certify.model.errors import InputError
from certify.model.numbers import common_denominator

Rows = Iterator[tuple[int, list[str]]]  # each with its line

NAMED = ("round", "arm", "pulled", "reward")
_HEADER = "round, arm, pulled, reward, x1, x2, ..."
_OTHERWISE = " A log with one row for each pull goes to `certify monitor`"
_TITLE_ROWS = 100
_FEATURE = re.compile(r"x[ _]?([0-9]{0,9})")
_WHOLE = re.compile(r"0{0,20}([0-9]{1,20})(?:[.,]0{1,2})?")
# A float as programs print it. 1.234 is left to the sheet, since it may mean a thousand.
_PRINTED = re.compile(r"-?(?![1-9][0-9]{0,2}\.[0-9]{3}$)[0-9]{1,20}(\.[0-9]{1,30})?(e-[0-9]{1,2})?")
_NO_VALUE = {"", "-", "na", "n/a", "#n/a", "nan", "none", "null"}
_FLAGS = dict.fromkeys(("1", "true", "t", "yes", "y"), True) | dict.fromkeys(
    ("0", "false", "f", "no", "n", ""), False
)


def _column_name(cell: str) -> str:
    name = cell.lower().lstrip("# ")
    feature = _FEATURE.fullmatch(name)
    return f"x{int(feature[1] or 1)}" if feature else name


def _header(sheet: Sheet, rows: Rows) -> tuple[int, int, list[str]]:
    for skipped, (line, cells) in enumerate(islice(rows, _TITLE_ROWS)):
        if len(set(map(_column_name, cells)) & set(NAMED)) >= 2:
            return skipped, line, cells
    sheet.fail(0, f"has no header; its first row must be: {_HEADER}{_OTHERWISE}")


class Columns:
    """Reads up to the header. The columns may come in any order, and others are ignored."""

    def __init__(self, sheet: Sheet, rows: Rows) -> None:
        self.sheet = sheet
        self.title_rows, line, self.header = _header(sheet, rows)
        names = [_column_name(cell) for cell in self.header]
        features = [name for name in names if _FEATURE.fullmatch(name)]
        if len(features) > job_limits.LOG_FEATURES:
            sheet.fail(line, f"has more than {job_limits.LOG_FEATURES:,} features")
        if "x0" in features:
            sheet.fail(line, "has a column x0; number the features from x1")
        wanted = [*NAMED, *(f"x{j + 1}" for j in range(max(len(set(features)), 1)))]
        for name in wanted:
            if names.count(name) != 1:
                fault = "is repeated" if name in names else "is missing"
                sheet.fail(
                    line,
                    f"the column `{name}` {fault}; the header must be: {_HEADER}"
                    + _OTHERWISE * (name == "pulled"),
                )
        self._round, self._arm, self._pulled, self._reward, *self._features = (
            names.index(name) for name in wanted
        )

    def complete(self, line: int, cells: list[str]) -> list[str]:
        """A spreadsheet may leave out the empty cells at the end of a row."""
        if any(cells[len(self.header) :]):
            self.sheet.fail(line, f"has more cells than the header's {len(self.header)}")
        return cells + [""] * (len(self.header) - len(cells))

    def round(self, line: int, cells: list[str]) -> int:
        return self.sheet.whole(cells[self._round], line, "round")

    def arm(self, line: int, cells: list[str]) -> Arm:
        cell = cells[self._arm]
        if not 0 < len(cell) <= job_limits.LOG_NAME:
            self.sheet.fail(
                line, f"arm: write a number, or a name of up to {job_limits.LOG_NAME} letters"
            )
        whole = _WHOLE.fullmatch(cell)
        return Arm(whole[1] if whole else normalize("NFC", " ".join(unguarded(cell).split())))

    def pulled(self, line: int, cells: list[str]) -> bool:
        cell = cells[self._pulled].lower()
        if cell not in _FLAGS and (whole := _WHOLE.fullmatch(cell)):
            cell = whole[1]
        if cell not in _FLAGS:
            self.sheet.fail(line, f"pulled: {quoted(cells[self._pulled])} is neither 1 nor 0")
        return _FLAGS[cell]

    def reward(self, line: int, cells: list[str]) -> Fraction | None:
        cell = cells[self._reward]
        return (
            None if cell.lower() in _NO_VALUE else Fraction(*self._ratio(cell, line, self._reward))
        )

    def report(self, line: int, cells: list[str]) -> ExactVector | None:
        """None if the row has no feature at all, as a removed arm's may."""
        if all(cells[column].lower() in _NO_VALUE for column in self._features):
            return None
        ratios = [self._ratio(cells[column], line, column) for column in self._features]
        try:
            common = common_denominator([pair[1] for pair in ratios], limits.DENOMINATOR_DIGITS)
        except InputError as error:
            self.sheet.fail(line, str(error))
        return ExactVector([top * (common // bottom) for top, bottom in ratios], common)

    def _ratio(self, cell: str, line: int, column: int) -> tuple[int, int]:
        if _PRINTED.fullmatch(cell):
            return Decimal(cell).as_integer_ratio()
        return self.sheet.number(cell, line, self.header[column]).as_integer_ratio()
