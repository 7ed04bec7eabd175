"""A platform's log, the rules it declares, and the audit's claims. Field names are JSON keys."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple, NewType

from certify.kernel.game.values import Span
from certify.model import limits
from certify.model.errors import FieldError

# A seller, as the log spells it. A whole number is written as a JSON integer.
Arm = NewType("Arm", str)
Mechanism = Literal["ggtm", "optgtm"]
BreachKind = Literal["kept", "dropped", "idle", "passed_over"]

DEFAULT_TOLERANCE = Fraction(1, 10**9)


class ExactVector(NamedTuple):
    """An exact vector: integers over one positive denominator."""

    numerators: list[int]
    denominator: int


class LoggedRound(NamedTuple):
    reports: dict[Arm, ExactVector]
    pulled: Arm | None
    reward: Fraction


@dataclass(frozen=True)
class MarketLog:
    """`rounds()` reads it afresh. Round 1 has every arm, and all reports have one length."""

    sha256: str
    rounds: Callable[[], Iterable[LoggedRound]]


@dataclass(frozen=True)
class PlatformRules:
    """What the platform says it runs. `sigma` and `theta_norm` serve `false_removal` alone."""

    mechanism: Mechanism
    horizon: int
    tolerance: Fraction
    theta: tuple[Fraction, ...] | None = None
    radius: Fraction | None = None
    sigma: Fraction | None = None
    theta_norm: Fraction | None = None
    radius_growth: Fraction | None = None
    ridge: Fraction | None = None

    @property
    def penalty(self) -> Fraction:
        """The λ in V = λI + Σxxᵀ."""
        return self.ridge or Fraction(1)

    def __post_init__(self) -> None:
        if not 2 <= self.horizon <= limits.HORIZON:
            raise FieldError("horizon", "must be from 2 to 10^18")
        names = ("tolerance", "radius", "sigma", "theta_norm", "radius_growth", "ridge")
        for name in names:
            if (getattr(self, name) or 0) < 0:
                raise FieldError(name, "must be 0 or more")
        if self.ridge == 0:
            raise FieldError("ridge", "must be above 0")
        numbers = (*(getattr(self, name) for name in names), *(self.theta or ()))
        longest = 10 ** (2 * limits.INPUT_DIGITS + 2 * limits.EXPONENT)  # a quotient of two inputs
        if any(x and max(abs(x.numerator), x.denominator) > longest for x in numbers):
            raise FieldError("rules", "hold a number that is longer than any flag can give")
        optimistic = self.mechanism == "optgtm"
        for name in ("radius_growth", "ridge"):
            if not optimistic and getattr(self, name) is not None:
                raise FieldError(name, "is only for optgtm; leave it out")
        for name, wanted, example in (
            ("theta", not optimistic, "1,0.8"),
            ("radius", optimistic, "2"),
            ("theta_norm", optimistic and self.sigma is not None, "1"),
        ):
            if wanted and getattr(self, name) is None:
                raise FieldError(name, f"{self.mechanism} needs it; give one such as {example}")
            if not wanted and getattr(self, name) is not None:
                users = {"theta": "ggtm", "radius": "optgtm"}.get(name, "optgtm with a sigma")
                raise FieldError(name, f"is only for {users}; leave it out")


@dataclass(frozen=True)
class LogSummary:
    sha256: str
    rounds: int
    rows: int
    features: int


@dataclass(frozen=True)
class Removal:
    """An arm's first trigger: at its `pulls`-th pull, its excess was `margin` above W(n)."""

    arm: Arm
    round: int
    pulls: int
    margin: Span
    later_pulls: int


@dataclass(frozen=True)
class Survivor:
    """An arm whose trigger never fired. At the end its excess is `slack` below W(n)."""

    arm: Arm
    pulls: int
    slack: Span


@dataclass(frozen=True)
class Breach:
    """The platform `kept` pulling a removed `arm`, `dropped` an active one, stayed `idle` though
    `arm` was active, or `passed_over` it for the arm `pulled`, whose score was lower by `gap`.
    """

    round: int
    kind: BreachKind
    arm: Arm
    pulled: Arm | None = None
    gap: Span | None = None


@dataclass(frozen=True)
class Conduct:
    followed_rule: bool
    first_breach: Breach | None = None


@dataclass(frozen=True)
class ExcessPoint:
    """Bounds on an arm's excess, Σv − Σr or ΣL − Σr, after one of its pulls."""

    round: int
    pulls: int
    at_least: Fraction
    at_most: Fraction


@dataclass(frozen=True)
class ExcessTrace:
    """Evenly spaced pulls up to the arm's first trigger, or its last pull, for drawing."""

    arm: Arm
    points: tuple[ExcessPoint, ...]


@dataclass(frozen=True)
class FalseRemoval:
    """Upper bounds on the chance that the trigger ever fires on a truthful arm."""

    one_arm: Fraction
    any_arm: Fraction


@dataclass(frozen=True)
class AuditCertificate:
    kind: Literal["audit"]
    log: LogSummary
    rules: PlatformRules
    removed: tuple[Removal, ...] | None = None
    survivors: tuple[Survivor, ...] | None = None
    platform: Conduct | None = None
    false_removal: FalseRemoval | None = None
    traces: tuple[ExcessTrace, ...] | None = None
