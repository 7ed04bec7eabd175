"""Turn the text cells of a log into names, exact decimals and times, or refuse them by row.

DuckDB passes the plain cells. The few spellings that are left go through the same code as the
cells of any other sheet.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import NoReturn
from unicodedata import normalize

import numpy as np

from certify.formats.csv_numbers import parse_cell
from certify.formats.csv_rows import unguarded
from certify.formats.files import tell
from certify.formats.numbers import quoted
from certify.kernel.markets.values import Arm
from certify.logs.columns import Role, Wanted
from certify.logs.sources import Database, Source
from certify.logs.times import directions, question_unused, readings_of
from certify.model import job_limits, limits
from certify.model.errors import InputError
from certify.model.numbers import to_decimal

WHOLE = re.compile(r"0{0,20}([0-9]{1,20})(?:[.,]0{1,2})?")
NO_VALUE = {"", "-", "na", "n/a", "#n/a", "nan", "<na>", "none", "null"}
_TRUTHS = {"true": "1", "yes": "1", "t": "1", "y": "1", "false": "0", "no": "0", "f": "0", "n": "0"}
_DECIMAL = r"-?[0-9]{{1,40}}({}[0-9]{{1,60}})?([eE][+-]?[0-9]{{1,2}})?"


def arm_name(cell: str) -> Arm:
    """7, 07 and 7.0 are one arm. In a name, case counts and the kind of space does not."""
    name = normalize("NFC", " ".join(unguarded(cell).split()))
    whole = WHOLE.fullmatch(name)
    return Arm(whole[1] if whole else name)


class Cells:
    """The table `cells`, with a text column for each role that was found, in the file's order."""

    def __init__(self, db: Database, source: Source, wanted: Wanted) -> None:
        self.db, self.source, self.wanted = db, source, wanted
        self.indices: Mapping[Role, int] = wanted.find(source.header, source.name)
        columns = {role: f"c{index}" for role, index in self.indices.items()}
        time = columns.get("time")
        self._dates = readings_of(db, time, self._cell(time, 1)) if time else []
        kept = [
            f"{c} AS {role}" for role, c in columns.items() if role != "time" or not self._dates
        ]
        kept += (f"{reading} AS date{n}" for n, reading in enumerate(self._dates))
        db.execute(
            f"CREATE TEMP TABLE cells AS SELECT {', '.join(kept)} FROM raw "
            f"LIMIT {job_limits.LOG_ROWS + 1}"
        )
        self.rows: int = db.execute("SELECT count(*) FROM cells").fetchall()[0][0]
        if not 0 < self.rows <= job_limits.LOG_ROWS:
            cause = (
                f"more than {job_limits.LOG_ROWS:,} rows" if self.rows else "a header, but no rows"
            )
            raise InputError(f"{source.name}: has {cause}")
        if "time" in wanted.roles and not time:
            unused = sorted({*range(len(source.header))} - {*self.indices.values()})
            question_unused(db, source, unused, wanted.option("time"))

    @property
    def has_dates(self) -> bool:
        return bool(self._dates)

    def fail(self, row: int, role: Role, cause: str) -> NoReturn:
        column = self.source.header[self.indices[role]]
        raise InputError(f"{self.source.place(row)}: {quoted(column)}: {cause}")

    def _distinct(self, role: Role, where: str) -> Iterator[tuple[str, int]]:
        """The different cells that meet a condition, each with its first row, in that order."""
        found = self.db.execute(
            f"SELECT coalesce({role}, ''), min(rowid) + 1 AS first FROM cells WHERE {where} "
            "GROUP BY ALL ORDER BY first"
        )
        while batch := found.fetchmany(10_000):
            yield from batch

    def _require_value(self, cell: str, row: int, role: Role) -> None:
        if cell.strip().lower() in NO_VALUE:
            other = f", or leave the column unused with {self.wanted.option(role)} none"
            fix = "fill it in or delete the row" + other * (role not in ("arm", "reward"))
            self.fail(row, role, f"the {role.replace('_', ' ')} is missing; {fix}")

    def _lookup(self, table: str, pairs: Mapping[str, object]) -> None:
        columns = {"old": list(pairs), "new": list(map(str, pairs.values()))}
        self.db.register(table, {key: np.array(cells, object) for key, cells in columns.items()})

    def names(self, role: Role) -> list[Arm]:
        """A column's names, sorted. The table ROLE_codes gives each cell's place among them."""
        names: dict[str, Arm] = {}
        for cell, row in self._distinct(role, "true"):
            names[cell] = name = arm_name(cell)
            if name.lower() in ("", "nan", "<na>", "null", "#n/a"):  # `none` may be a real arm
                self._require_value("", row, role)
            if len(name) > job_limits.LOG_NAME:
                self.fail(row, role, f"has more than {job_limits.LOG_NAME} letters")
            if len(names) > job_limits.MONITORED_ARMS:
                self.fail(
                    row, role, f"has more than {job_limits.MONITORED_ARMS:,} different values"
                )
        ordered = sorted(set(names.values()), key=lambda n: (not n.isdigit() or -1 / len(n), n))
        codes = {name: code for code, name in enumerate(ordered)}
        self._lookup(f"{role}_codes", {cell: codes[name] for cell, name in names.items()})
        return ordered

    def _decimal(self, cell: str, row: int, role: Role) -> str:
        self._require_value(cell, row, role)
        text = _TRUTHS.get(cell.strip().lower(), cell.strip())
        try:
            value = Fraction(*parse_cell(self.source.decimal_mark, self.source.separator, text))
        except InputError as error:
            self.fail(row, role, str(error))
        decimal = to_decimal(value, limits.INPUT_DIGITS)
        if decimal != value or (role == "time" and "/" in cell):
            self.fail(row, role, f"{quoted(cell)} is a fraction; write a decimal")
        return str(decimal)

    def decimals(self, role: Role) -> None:
        """Rewrites a column as plain decimals."""
        mark = self.source.decimal_mark or ("." if self.source.separator != ";" else None)
        plain = _DECIMAL.format(f"[{mark}]") if mark else "-?[0-9]{1,40}|-?0[.][0-9]{1,60}"
        odd = (
            f"{role} IS NULL OR NOT ({role} IN ('0', '1') OR regexp_full_match({role}, '{plain}'))"
        )
        spelt = {cell: self._decimal(cell, row, role) for cell, row in self._distinct(role, odd)}
        if spelt:
            self._lookup("spelt", spelt)
            self.db.execute(f"UPDATE cells SET {role} = new FROM spelt WHERE {role} = old")
        if mark == ",":
            self.db.execute(f"UPDATE cells SET {role} = replace({role}, ',', '.')")

    def require(
        self,
        role: Role,
        ends: tuple[Fraction, Fraction],
        holds: Callable[[Fraction], bool],
        rule: str,
    ) -> None:
        """Floats pass the decimals that are well between the ends. `holds` judges the others."""
        low, high = (float(end) for end in ends)
        low, high = low + abs(low) * 1e-14, high - abs(high) * 1e-14
        doubtful = f"NOT ({role}::DOUBLE > '{low}'::DOUBLE AND {role}::DOUBLE < '{high}'::DOUBLE)"
        for cell, row in self._distinct(role, doubtful):
            if not holds(Fraction(cell)):
                self.fail(row, role, f"{quoted(cell)} {rule}")

    def _cell(self, column: str, row: int) -> str:
        found = self.db.execute(f"SELECT {column} FROM raw LIMIT 1 OFFSET {row - 1}").fetchall()
        return (found[0][0] or "") if found else ""

    def moments(self) -> str:
        """SQL for a float that never falls as time goes on. Its rounding can only make ties."""
        if "time" not in self.indices:
            return "cells.rowid::DOUBLE"
        column = f"c{self.indices['time']}"
        if not self._dates:
            first = self._cell(column, 1)
            if re.search("[:/]|[a-z]{3}", first.lower()) and first.lower() not in NO_VALUE:
                self._fail_date(first, 1)
            self.decimals("time")
            if all(directions(self.db, "time::DOUBLE", "cells")):
                name = quoted(self.source.header[self.indices["time"]])
                tell(f"{self.source.name}: {name} rises and falls. It was sorted as a number.")
            return "time::DOUBLE"
        names = [f"date{n}" for n in range(len(self._dates))]
        firsts = ", ".join(f"min(rowid) FILTER ({name} IS NULL) + 1" for name in names)
        failures = self.db.execute(f"SELECT {firsts} FROM cells").fetchall()[0]
        whole = [name for name, row in zip(names, failures, strict=True) if row is None]
        if not whole:
            self._fail_date(self._cell(column, max(failures)), max(failures))
        readings = ", ".join(whole)
        differ = f"SELECT min(rowid) + 1 FROM cells WHERE least({readings}) < greatest({readings})"
        if row := self.db.execute(differ).fetchall()[0][0]:
            cause = "is ambiguous: day, month and year can be read in two ways; write 2025-01-31"
            self.fail(row, "time", f"{quoted(self._cell(column, row))} {cause}")
        return f"{whole[0]}::DOUBLE"

    def _fail_date(self, cell: str, row: int) -> NoReturn:
        self._require_value(cell, row, "time")
        fix = "write all times as 2025-01-31 14:05:00, with any zone as +01:00, or all as numbers"
        self.fail(row, "time", f"{quoted(cell)} cannot be read as a time; {fix}")
