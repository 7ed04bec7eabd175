"""A learner's log, in order of time: floats for the searches, and exact counts for the kernel."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certify.formats.files import tell
from certify.kernel.logs.values import LogColumns, RewardRange
from certify.kernel.markets.values import Arm
from certify.logs.cells import Cells
from certify.logs.columns import Role, Wanted
from certify.logs.settings import range_text
from certify.logs.sources import database, file_source, memory_source
from certify.model.progress import Progress, silent

Floats = NDArray[np.float64]
_RANGE_OPTIONS = {"reward": "range", "leader_reward": "leader_range"}


def arrival_ranks(first_moments: Floats) -> list[int]:
    """For each thing, how many had appeared by the time at which it first did."""
    return list(map(int, np.searchsorted(np.sort(first_moments), first_moments, "right")))


class SortedLog:
    """The table `pulls` holds the rows by arm and then by time. It is the kernel's LearnerLog."""

    def __init__(self, cells: Cells, ranges: Mapping[Role, RewardRange]) -> None:
        self.db, self.rows, self.range = cells.db, cells.rows, ranges["reward"]
        self.names = {role: cells.source.header[index] for role, index in cells.indices.items()}
        names = self.names
        self.columns = LogColumns(
            names["arm"], names["reward"], names.get("time"), names.get("propensity")
        )
        self.arms = cells.names("arm")
        self.leader_actions = cells.names("leader_action") if "leader_action" in names else []
        self.header, self.has_dates = cells.source.header, cells.has_dates
        self._sort(cells, ranges)
        arrays = self.db.execute("SELECT moment, reward::DOUBLE AS reward FROM pulls").fetchnumpy()
        self._moments, self._scaled = np.asarray(arrays["moment"]), np.asarray(arrays["reward"])
        self.sha256 = cells.source.sha256 or self._digest()
        self._scaled -= float(self.range.low)
        self._scaled /= float(self.range.high - self.range.low)
        self._timeline = np.sort(self._moments)
        counts = self.db.execute("SELECT count(*) FROM pulls GROUP BY arm ORDER BY arm").fetchall()
        self._starts = np.cumsum([0, *(count for (count,) in counts)])
        self._codes = {arm: code for code, arm in enumerate(self.arms)}
        self._ranks = arrival_ranks(self._moments[self._starts[:-1]])

    def _sort(self, cells: Cells, ranges: Mapping[Role, RewardRange]) -> None:
        numbers: list[Role] = [role for role in (*ranges, "propensity") if role in self.names]
        for role in numbers:
            cells.decimals(role)
            if declared := ranges.get(role):
                low, high, flag = declared.low, declared.high, _RANGE_OPTIONS[role]
                rule = f"is outside the range {range_text(declared)}; give the range in which "
                rule += f"these rewards can lie with {cells.wanted.option(flag)}"
                cells.require(role, (low, high), lambda x, a=low, b=high: a <= x <= b, rule)  # type: ignore[misc]
            else:
                rule = "is no chance of an arm that was played: it must be above 0 and at most 1"
                cells.require(role, (Fraction(0), Fraction(1)), lambda x: 0 < x <= 1, rule)
        coded = [role for role in ("arm", "leader_action") if role in self.names]
        columns = [*(f"{role}_codes.new::INTEGER AS {role}" for role in coded), *numbers]
        joins = (f"JOIN {role}_codes ON cells.{role} = {role}_codes.old" for role in coded)
        # A table in memory is digested in this order, which must then leave nothing to chance.
        order = "arm, moment" if cells.source.sha256 else ", ".join(["arm", "moment", *numbers])
        self.db.execute(
            f"CREATE TEMP TABLE pulls AS FROM (SELECT {cells.moments()} AS moment, "
            f"{', '.join(columns)} FROM cells {' '.join(joins)}) ORDER BY {order}; DROP TABLE cells"
        )

    def _digest(self) -> str:
        """A table in memory has no bytes of its own, so this digests the columns that were read."""
        digest = hashlib.sha256(repr(self.arms).encode())
        for column in ("arm", "moment", "reward", *["propensity"] * ("propensity" in self.names)):
            values = self.db.execute(f"SELECT {column}::DOUBLE AS x FROM pulls").fetchnumpy()["x"]
            digest.update(np.asarray(values, "<f8").data)
        return digest.hexdigest()

    def pulls(self, arm: Arm) -> tuple[Floats, Floats]:
        """The arm's moments, which order its pulls in time, and its rewards scaled to [0, 1]."""
        own = slice(*self._starts[self._codes[arm] :][:2])
        return self._moments[own], self._scaled[own]

    def break_after(self, moment: float) -> int:
        """The last row with this moment."""
        return int(np.searchsorted(self._timeline, moment, "right"))

    def moment(self, row: int) -> float:
        return float(self._timeline[row - 1]) if row else -np.inf

    def is_break(self, row: int) -> bool:
        return row in (0, self.rows) or self.moment(row) < self.moment(row + 1)

    def time(self, row: int) -> str | None:
        if self.columns.time is None:
            return None
        if not self.has_dates:
            return repr(self.moment(row)).removesuffix(".0")
        since_1970 = timedelta(seconds=min(self.moment(row) // 10**6, 253402300799))  # year 9999
        return str(datetime(1970, 1, 1) + since_1970).removesuffix(" 00:00:00")

    def arrival(self, arm: Arm) -> tuple[int, int] | None:
        if arm not in self._codes:
            return None
        return self.break_after(self.pulls(arm)[0][0]), self._ranks[self._codes[arm]]

    def query(self, sql: str, *parameters: object) -> Iterator[Any]:
        found = self.db.execute(sql, parameters)
        while batch := found.fetchmany(10_000):
            yield from batch

    def rewards(self, arm: Arm, first_row: int, last_row: int) -> Iterator[tuple[Decimal, int]]:
        found = self.query(
            "SELECT reward, count(*) FROM pulls WHERE arm = ? AND moment > ? AND moment <= ? "
            "GROUP BY ALL",
            *(self._codes[arm], self.moment(first_row - 1), self.moment(last_row)),
        )
        return ((Decimal(reward), count) for reward, count in found)

    def draws(self, arm: Arm, after_row: int) -> Iterator[tuple[Decimal, Decimal | None, int]]:
        # The least reward earns no credit, whatever its propensity, so such rows are one group.
        found = self.query(
            "SELECT reward, if(arm = ? AND moment > ? AND reward::DOUBLE > ?, propensity, NULL), "
            "count(*) FROM pulls GROUP BY ALL ORDER BY ALL",
            *(self._codes[arm], self.moment(after_row), float(self.range.low)),
        )
        return ((Decimal(x), chance and Decimal(chance), count) for x, chance, count in found)


def log_path(log: object) -> Path | None:
    return Path(log) if isinstance(log, str | PathLike) and "\0" not in str(log) else None


@contextmanager
def open_learner_log(
    log: object,
    wanted: Wanted,
    ranges: Mapping[Role, RewardRange],
    progress: Progress = silent,
    on_digest: Callable[[str], None] = lambda sha256: None,
) -> Iterator[SortedLog]:
    """`log` is a path or a table in memory. `ranges` has one for each kind of reward.

    `on_digest` gets a file's digest before any of its rows can be refused.
    """
    path = log_path(log)
    with database(str(path or "log")) as (db, folder):
        progress("reading the log", 0, 1)
        source = file_source(db, folder, path, wanted.fit) if path else memory_source(db, log)
        if source.sha256:
            on_digest(source.sha256)
        cells = Cells(db, source, wanted)
        if unused := len(source.header) - len(cells.indices):
            tell(f"{source.name}: passed over {unused:,} other column{'s' * (unused > 1)}.")
        progress("putting the rows in order", 0, 1)
        yield SortedLog(cells, ranges)
