"""What simulated markets measure. Field names are the JSON keys. Nothing here is proved."""

from dataclasses import dataclass
from typing import Literal

from certify.contextual.market import LearnerName, Strategy

Standing = Literal["holds", "fails", "open"]


@dataclass(frozen=True)
class Estimate:
    """A mean over runs, its standard error and its 95% t interval. One run has neither."""

    mean: float
    error: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class MarketRun:
    """The last epoch of one seed. The lists have one entry per seller."""

    seed: int
    regret: float
    pulls: tuple[int, ...]
    manipulation: tuple[float, ...]
    removal_rounds: tuple[int | None, ...]


@dataclass(frozen=True)
class SellerOutcome:
    """`gain` and `deviations` are pulls beyond what the truth earns against the same rivals."""

    name: str
    strategy: Strategy
    pulls: Estimate
    manipulation: Estimate
    removals: int
    mean_removal_round: float | None
    gain: Estimate
    deviations: dict[Strategy, Estimate]


@dataclass(frozen=True)
class MarketSimulation:
    name: str | None
    learner: LearnerName
    horizon: int
    radius: float | None  # in the last round, for the learners that have one
    regret: Estimate
    regret_if_truthful: Estimate
    regret_by_epoch: tuple[Estimate, ...]
    sellers: tuple[SellerOutcome, ...]
    runs: tuple[MarketRun, ...]


@dataclass(frozen=True)
class Epoch:
    regret: Estimate
    manipulation: Estimate
    pulls: tuple[Estimate, ...]
    removals: int  # over all runs


@dataclass(frozen=True)
class Course:
    """One learner in Section 6. The last two lists are the regret up to each of `rounds`."""

    learner: LearnerName
    epochs: tuple[Epoch, ...]
    rounds: tuple[int, ...]
    first_epoch: tuple[Estimate, ...]
    last_epoch: tuple[Estimate, ...]


@dataclass(frozen=True)
class Finding:
    claim: str
    test: str
    standing: Standing


@dataclass(frozen=True)
class Setting:
    name: str
    description: str
    linucb: Course
    optgtm: Course
    uniform: Estimate
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class Experiment:
    horizon: int
    runs: int
    settings: tuple[Setting, ...]
    trigger_market: tuple[MarketSimulation, ...]  # one market, under each learner
