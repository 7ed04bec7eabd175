"""A learner's log, and the monitor's claims about it. Field names are the JSON keys."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Literal, Protocol

from certify.kernel.markets.values import Arm
from certify.model.errors import FieldError


@dataclass(frozen=True)
class RewardRange:
    """What the rewards are declared to lie in. It is never read off a log."""

    low: Fraction
    high: Fraction

    def __post_init__(self) -> None:
        if self.low >= self.high:
            raise FieldError("range", "must go from a lower number to a higher one, such as 0..1")


@dataclass(frozen=True)
class LogColumns:
    """The columns that were read. Without `time`, the rows are taken in the order of the file."""

    arm: str
    reward: str
    time: str | None = None
    propensity: str | None = None


class LearnerLog(Protocol):
    """Rows count from 1 in order of time. Nothing here tells the order of rows of equal time.

    The reader has refused any reward outside `range`, and any propensity outside (0, 1].
    """

    @property
    def sha256(self) -> str: ...

    @property
    def rows(self) -> int: ...

    @property
    def columns(self) -> LogColumns: ...

    @property
    def range(self) -> RewardRange: ...

    def is_break(self, row: int) -> bool:
        """Whether the next row has a later time. That holds for row 0 and for the last row."""

    def time(self, row: int) -> str | None:
        """The row's time, if the log has times."""

    def arrival(self, arm: Arm) -> tuple[int, int] | None:
        """The first break by which the arm has appeared, and how many arms have by then."""

    def rewards(self, arm: Arm, first_row: int, last_row: int) -> Iterable[tuple[Decimal, int]]:
        """The arm's rewards between two breaks, each with the number of its rows."""

    def draws(self, arm: Arm, after_row: int) -> Iterable[tuple[Decimal, Decimal | None, int]]:
        """All rows as (reward, propensity, count). Only this arm's rows after the break have a
        propensity.
        """


@dataclass(frozen=True)
class Window:
    """An arm's pulls in some rows, the sum of their rewards, and the bet made on them."""

    first_row: int
    last_row: int
    pulls: int
    total: Fraction
    bet: Fraction | None = None

    @property
    def average(self) -> Fraction:
        return self.total / self.pulls


@dataclass(frozen=True)
class Alarm:
    """The arm's mean was higher in the `earlier` window than in the `later`, which ends at `row`.

    If the windows have bets, `level` lies between the two means. Otherwise it is only the middle
    of the two averages. `since` runs from the start of the later window to the end of the log.
    """

    arm: Arm
    row: int
    level: Fraction
    earlier: Window
    later: Window
    since: Window
    time: str | None = None


@dataclass(frozen=True)
class Regret:
    """Over the whole log, `arm` would have paid this much more than the learner's draws."""

    at_least: Fraction
    arm: Arm
    stake: Fraction


@dataclass(frozen=True)
class LogIdentity:
    sha256: str
    columns: LogColumns


@dataclass(frozen=True)
class MonitorCertificate:
    """All its claims hold together with a chance of at least 1 − `delta`."""

    kind: Literal["monitor"]
    log: LogIdentity
    rows: int
    range: RewardRange
    delta: Fraction
    alarms: tuple[Alarm, ...]
    regret: Regret | None = None

    def __post_init__(self) -> None:
        require_chance(self.delta)


def require_chance(delta: Fraction) -> None:
    if not 0 < delta < 1:
        raise FieldError("delta", "is the chance of a false claim: write one between 0 and 1")
