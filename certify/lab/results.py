"""What the laboratory's jobs return: plain frozen values, for the API and for rendering."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import sqrt
from statistics import mean, stdev
from typing import Any, Literal

from certify.lab.plan import Plan
from certify.model.instance import Instance

FIGURES = (
    "total",
    "gain",
    "follower_total",
    "loss",
    "pathwise_bound",
    "target_frequency",
    "switch_round",
    "escape_round",
    "index_gap",
    "trip_round",
)


@dataclass(frozen=True)
class Run:
    """One seed's outcome. Totals are exact sums of U(x_t, y_t): noise moves only the choices."""

    seed: int
    total: Fraction
    follower_total: Fraction
    counts: tuple[int, ...]  # plays of each action, without the history
    target_frequency: Fraction
    switch_round: int | None  # τ, the honeypot's last round
    escape_round: int | None  # the first round after τ in which the target is not played
    index_gap: float | None  # the target's lead in round τ + 1, for a follower with indices
    trip_round: int | None  # the last round before a guard handed over
    # The place of a mixture in the leader's plan, an action, and how often they met.
    plays: tuple[tuple[int, int, int | Fraction], ...] = field(repr=False)


@dataclass(frozen=True)
class Mean:
    """A mean over some runs, with Student's 95% interval if there are two or more."""

    mean: float
    low: float | None
    high: float | None
    runs: int

    @property
    def radius(self) -> float:
        return 0.0 if self.high is None else self.high - self.mean


def student_interval(values: Sequence[float]) -> tuple[float, float, float]:
    """The mean of two or more values, its standard error, and the radius of its 95% interval."""
    from scipy.special import stdtrit

    error = stdev(values) / sqrt(len(values))
    return mean(values), error, float(stdtrit(len(values) - 1, 0.975)) * error


def mean_of(values: Sequence[Fraction | float | None]) -> Mean | None:
    """Of the values that exist: a run without an escape has no escape round."""
    known = [float(value) for value in values if value is not None]
    if len(known) < 2:
        return Mean(known[0], None, None, 1) if known else None
    centre, _, radius = student_interval(known)
    return Mean(centre, centre - radius, centre + radius, len(known))


@dataclass(frozen=True)
class Promise:
    """What a certificate says of one figure, and in how many runs that came true."""

    figure: str
    relation: Literal["exactly", "at least", "at most"]
    value: Fraction | int | None  # None: the follower never escapes
    kept: int
    basis: str  # certain, probability or expectation


@dataclass(frozen=True)
class Outcome:
    instance: Instance = field(repr=False)
    plan: Plan = field(repr=False)
    follower: str
    parameters: Mapping[str, Any]
    inherited: str  # what the follower takes from the instance, in words
    value: Fraction  # V
    honest_reward: Fraction  # the follower's, per round, when it best-responds to the commitment
    runs: tuple[Run, ...]
    pathwise_bounds: tuple[Fraction | None, ...]  # T·V + Σλ·R on each run's path
    gain_at_least: Fraction  # the leader's expected gain per round, with the chance `confidence`
    confidence: float
    promises: tuple[Promise, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def leader(self) -> str:
        return self.plan.name

    def values(self, figure: str) -> Sequence[Fraction | float | None]:
        """One of FIGURES, for each run. `gain` and `loss` are per round, beside honest play."""
        if figure == "gain":
            return [run.total / self.instance.rounds - self.value for run in self.runs]
        if figure == "loss":
            return [self.honest_reward - r.follower_total / self.instance.rounds for r in self.runs]
        if figure == "pathwise_bound":
            return self.pathwise_bounds
        return [getattr(run, figure) for run in self.runs]

    def mean(self, figure: str) -> Mean | None:
        return mean_of(self.values(figure))

    @property
    def mean_gain(self) -> Fraction:
        return self.per_round("total") - self.value

    def per_round(self, figure: str) -> Fraction:
        """The mean of `total`, `follower_total` or `pathwise_bound`, over T."""
        return mean(Fraction(value or 0) for value in self.values(figure)) / self.instance.rounds


@dataclass(frozen=True)
class Defence:
    """One follower under honest play, and under each attack."""

    follower: str
    honest: Outcome
    attacks: tuple[Outcome, ...]

    @property
    def best_attack(self) -> Outcome:
        """The one that earns the leader most."""
        return max(self.attacks, key=lambda attack: attack.per_round("total"))


@dataclass(frozen=True)
class Defences:
    rows: tuple[Defence, ...]
    notes: tuple[str, ...]
    own: int = 0  # the row of the user's learner


@dataclass(frozen=True)
class SweepTable:
    """One row per point: its place on each axis, its figures, and a note if any is missing."""

    title: str
    axes: tuple[str, ...]
    measures: tuple[str, ...]
    columns: tuple[str, ...]
    rows: tuple[tuple[str | int | float | Fraction | None, ...], ...]
    answers: tuple[str, ...] = ()  # to the owner's questions
    averaged: frozenset[str] = frozenset()  # the bounds that somewhere hold only in expectation
    resumed: int = field(default=0, compare=False)  # points that an earlier run had finished


@dataclass(frozen=True)
class Table1Row:
    name: str
    paper: Mapping[str, str]  # as printed
    ours: Mapping[str, Mean | None]
    matches: tuple[str, ...]  # the figures that round to the paper's
    seeds: int
    conditions: Mapping[str, int]  # Proposition C.5: in how many seeds each was the first to fail
    above_commitment: int  # seeds in which the deceptive total exceeds T·V
    commitment: float  # the mean of T·V


@dataclass(frozen=True)
class Table1:
    rows: tuple[Table1Row, ...]
    rounded: tuple[Table1Row, ...]  # the toy's rows again, with x_SSE rounded to three places
