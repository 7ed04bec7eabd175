"""A platform's log, read one round at a time. Every error names its row."""

import hashlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from fractions import Fraction
from pathlib import Path

from certify.contextual.log_columns import Columns, Rows
from certify.formats.csv_rows import Sheet, open_sheet
from certify.formats.files import tell
from certify.formats.numbers import quoted
from certify.kernel.markets.values import Arm, ExactVector, LoggedRound, MarketLog
from certify.logs.file_types import is_packed, is_sheet
from certify.model import job_limits
from certify.model.errors import InputError
from certify.model.progress import Progress, silent

_ROWS_PER_UPDATE = 2_000


class _OpenRound:
    """The rows of one round, so far."""

    def __init__(self, sheet: Sheet, number: int, line: int, before: "set[Arm] | None") -> None:
        self.sheet, self.number, self.line = sheet, number, line
        self.before = before  # the arms that reported in the round before
        self.lines: dict[Arm, int] = {}
        self.reports: dict[Arm, ExactVector] = {}
        self.pulled: Arm | None = None
        self.reward = Fraction(0)
        self.other_rewards: list[tuple[int, Fraction]] = []

    def add(
        self, line: int, arm: Arm, pulled: bool, reward: Fraction | None, report: ExactVector | None
    ) -> None:
        fail, now = self.sheet.fail, self.number
        if arm in self.lines:
            fail(line, f"round {now} repeats arm {quoted(arm)} of line {self.lines[arm]}")
        if len(self.lines) >= job_limits.LOG_ARMS:
            fail(line, f"round {now} has more than {job_limits.LOG_ARMS:,} arms")
        self.lines[arm] = line
        if report is not None:
            if self.before is not None and arm not in self.before:
                fail(
                    line,
                    f"arm {quoted(arm)} reports in round {now}, but its row in round {now - 1} is "
                    "missing or spelt otherwise; an arm has a row in each round until its removal",
                )
            self.reports[arm] = report
        elif pulled or self.before is None:
            fail(line, f"arm {quoted(arm)} has no features in round {now}")
        if not pulled:
            if reward:
                self.other_rewards.append((line, reward))
        elif self.pulled is not None:
            fail(
                line,
                f"round {now} has a second pull; the first is on line {self.lines[self.pulled]}",
            )
        elif reward is None:
            self.sheet.fail(
                line, f"the reward of round {now} is missing; write it on the pulled row"
            )
        else:
            self.pulled, self.reward = arm, reward

    def close(self) -> LoggedRound:
        # A joined table may repeat the round's reward on every row. Anything else is a slip.
        for line, reward in self.other_rewards:
            if reward != self.reward:
                self.sheet.fail(
                    line, "has a reward, but was not pulled; empty it, or mark the pull"
                )
        return LoggedRound(self.reports, self.pulled, self.reward)


def _rounds(sheet: Sheet, rows: Rows, lines: int, progress: Progress) -> Iterator[LoggedRound]:
    columns, repeats = Columns(sheet, rows), 0
    current: _OpenRound | None = None
    for count, (line, cells) in enumerate(rows):
        if count % _ROWS_PER_UPDATE == 0:
            progress("auditing, line", line, max(line, lines))
        if cells == columns.header:  # logs that were joined end to end
            repeats += 1
            continue
        if len(cells) != len(columns.header):
            cells = columns.complete(line, cells)
        number = columns.round(line, cells)
        if current is None or number != current.number:
            _require_next(sheet, line, number, current.number if current else 0)
            if current:
                yield current.close()
            current = _OpenRound(sheet, number, line, set(current.reports) if current else None)
        current.add(
            line,
            columns.arm(line, cells),
            columns.pulled(line, cells),
            columns.reward(line, cells),
            columns.report(line, cells),
        )
    if current is None:
        sheet.fail(0, "has a header, but no rounds")
    skipped = {"row{} above the header": columns.title_rows, "repeat{} of the header": repeats}
    if parts := [f"{n:,} {what.format('s' * (n > 1))}" for what, n in skipped.items() if n]:
        tell(f"{sheet.name}: skipped {' and '.join(parts)}.")
    yield current.close()


def _require_next(sheet: Sheet, line: int, number: int, last: int) -> None:
    if number < 1:
        sheet.fail(line, "round: must be 1 or more; count the rounds from 1")
    if number < last:
        sheet.fail(line, f"round {number} is repeated after round {last}; sort the rows by round")
    if number > last + 1:
        sheet.fail(line, f"round {last + 1} is missing; a log has every round from 1 on, in order")


def _digest_and_lines(path: Path) -> tuple[str, int]:
    digest, lines = hashlib.sha256(), 0
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: is not a regular file; a log is read more than once")
        if path.stat().st_size > job_limits.LOG_BYTES:
            raise InputError(
                f"{path}: is larger than the limit of {job_limits.LOG_BYTES >> 30} GiB"
            )
        with path.open("rb") as file:
            while block := file.read(2**16):
                digest.update(block)
                lines += block.count(b"\n")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    return digest.hexdigest(), lines


def _as_sheet(path: Path) -> AbstractContextManager[Path]:
    if is_sheet(path) and not is_packed(path):
        return nullcontext(path)
    from certify.logs.sources import as_sheet

    return as_sheet(path)


def open_log(path: Path, progress: Progress = silent) -> MarketLog:
    digest, lines = _digest_and_lines(path)

    def rounds() -> Iterator[LoggedRound]:
        with _as_sheet(path) as copy, open_sheet(copy, job_limits.LOG_BYTES, str(path)) as sheet:
            # The header that a copy gains is no row of a Parquet or JSON Lines file.
            rows = iter(sheet) if is_sheet(path) else enumerate(cells for _, cells in sheet)
            total = lines if copy == path else _digest_and_lines(copy)[1]
            yield from _rounds(sheet, rows, total, progress)
        if _digest_and_lines(path)[0] != digest:
            raise InputError(f"{path}: changed while it was read; audit a copy")

    return MarketLog(digest, rounds)
