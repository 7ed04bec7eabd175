"""The ways to read a time, and the signs that a log's rows are not in the order assumed."""

import re
from collections.abc import Iterable
from itertools import pairwise

from certify.formats.files import tell
from certify.formats.numbers import quoted
from certify.logs.sources import Database, Source, literal
from certify.model.errors import InputError

_SAMPLE = 10_000  # rows
_DATE_LIKE = re.compile(r"^.{0,12}[0-9][-/., ].{0,12}[0-9]{2}")
_TIME_LIKE = re.compile("time|date|epoch|_at$|_ts$|created", re.IGNORECASE)
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")


_CALENDARS = (
    *(f"{first}{mark}{second}{mark}{year}" for first, second in (("%d", "%m"), ("%m", "%d"))
      for mark in "/.-" for year in ("%Y", "%y")),
    *(f"{year}{mark}%m{mark}%d" for mark in "/.-" for year in ("%Y", "%y")),
    "%d %b %Y", "%d-%b-%Y", "%d-%b-%y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y",
)  # fmt: skip


def date_readings(cell: str) -> list[str]:
    """SQL for each way to read a date as microseconds. It is NULL where that way fails."""
    # A zone's initials are ambiguous: DuckDB takes BST for Bangladesh.
    initials = f"regexp_extract(upper({cell}), '[ 0-9]([A-Z]{{2,5}}) *$', 1)"
    is_clear = f"if(ascii({cell}[-1]) BETWEEN 48 AND 57, true, {initials} IN ('', 'UTC', 'GMT'))"
    is_iso = f"regexp_matches({cell}, '^ *[0-9]{{4}}[-/]') AND {is_clear}"
    dates = [f"if({is_iso}, try_cast({cell} AS TIMESTAMPTZ), NULL)"]
    for calendar in _CALENDARS:
        forms = ", ".join(literal(calendar + clock) for clock in _CLOCKS)
        dates.append(f"try_strptime(trim({cell}), [{forms}])")
    # %Y would take the year 24 as it stands, and a date before 1900 is such a slip.
    return [f"nullif(greatest(epoch_us({date}), -2.2e15), -2.2e15)" for date in dates]


def readings_of(db: Database, column: str, first: str) -> list[str]:
    """The readings of a column under which its first cell is a date."""
    tried = date_readings(literal(first.replace("\0", "")))
    values = db.execute(f"SELECT {', '.join(tried)}").fetchall()[0]
    readings = [r for r, v in zip(date_readings(column), values, strict=True) if v is not None]
    return readings[:1] if values[0] is not None else readings


def directions(db: Database, value: str, table: str) -> tuple[bool, bool]:
    """Whether a value ever rises from one of the first rows to the next, and whether it falls."""
    rows = db.execute(f"SELECT {value} FROM {table} LIMIT {_SAMPLE}").fetchall()
    steps = list(pairwise(x for (x,) in rows if x is not None))
    return any(a < b for a, b in steps), any(a > b for a, b in steps)


def question_unused(db: Database, source: Source, unused: Iterable[int], option: str) -> None:
    """Where no time column was found. In an export with the newest row first, a rise is a fall."""
    first = next(iter(db.execute("FROM raw LIMIT 1").fetchall()), ())
    for index in unused:
        name, cell = source.header[index], first[index] or ""
        dates = readings_of(db, f"c{index}", cell) if _DATE_LIKE.search(cell) else []
        if not dates and not _TIME_LIKE.search(name):
            continue
        ways = [directions(db, x, "raw") for x in dates or [f"try_cast(c{index} AS DOUBLE)"]]
        if (False, True) in ways:
            raise InputError(
                f"{source.name}: {quoted(name)} looks like a time that runs backwards; name it "
                f"with {option}, or give {option} none to keep the rows' order"
            )
        if dates:
            tell(f"{source.name}: {quoted(name)} holds dates; {option} sorts the rows by it.")
