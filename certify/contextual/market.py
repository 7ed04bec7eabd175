"""A market of the second paper: a platform's learner, and sellers who report their features.

Markets are only ever simulated, so their numbers are floats.
"""

import math
from dataclasses import dataclass
from typing import Literal

from certify.model import job_limits
from certify.model.errors import FieldError

Vector = tuple[float, ...]
LearnerName = Literal["uniform", "greedy", "linucb", "ggtm", "optgtm", "mechanism3"]
Strategy = Literal["truthful", "inflate", "myopic", "under-trigger", "average", "fixed", "gradient"]
Ties = Literal["random", "lowest"]
Users = Literal["constant", "positive", "signed"]

# Mechanism 3 compares v with r for equality, which floats cannot do.
ROUNDING = 1e-9


@dataclass(frozen=True)
class Radius:
    """ρ after n pulls: base + σ·√(2 ln(1/δ) + d·ln(1 + n/d)) with δ = 1/T². σ = 0 is constant."""

    base: float
    sigma: float = 0.0

    def after(self, pulls: int, features: int, horizon: int) -> float:
        growth = 4 * math.log(horizon) + features * math.log1p(pulls / features)
        return self.base + self.sigma * math.sqrt(growth)


@dataclass(frozen=True)
class Platform:
    """The learner. `radius` matters to LinUCB and OptGTM only."""

    learner: LearnerName
    radius: Radius = Radius(1.0)
    ties: Ties = "random"
    warm_up: int = 0  # rounds of uniform play at the start


@dataclass(frozen=True)
class Change:
    """From this round on, the seller's true features are these."""

    round: int
    features: Vector


@dataclass(frozen=True)
class Seller:
    """Its true context is user ⊙ features with chance `in_stock`, and 0 otherwise."""

    name: str
    features: Vector
    strategy: Strategy = "truthful"
    by: float = 0.5  # how far `inflate` and `under-trigger` raise ⟨θ, x⟩
    share: float | None = None  # of the trigger's allowance that `under-trigger` spends
    reports: Vector | None = None  # the features that `fixed` lists, and `gradient` starts from
    in_stock: float = 1.0
    change: Change | None = None


@dataclass(frozen=True)
class Market:
    horizon: int
    theta: Vector
    sellers: tuple[Seller, ...]
    platform: Platform
    users: Users = "constant"
    sigma: float = 0.0
    bernoulli: bool = False  # rewards are 0 or 1, so σ = ½
    epochs: int = 20  # of gradient ascent
    name: str | None = None

    def __post_init__(self) -> None:
        arms, features = len(self.sellers), len(self.theta)
        if self.horizon < 2:
            raise FieldError("horizon", "must be at least 2")
        if not 1 <= arms <= job_limits.MARKET_SELLERS:
            raise FieldError("sellers", f"list between 1 and {job_limits.MARKET_SELLERS} sellers")
        if (
            not 1 <= features <= job_limits.MARKET_FEATURES
            or not math.hypot(*self.theta) > ROUNDING
        ):
            raise FieldError("theta", f"needs 1 to {job_limits.MARKET_FEATURES} entries, not all 0")
        if self.horizon * arms * features > job_limits.MARKET_VALUES:
            most = job_limits.MARKET_VALUES // (arms * features)
            raise FieldError(
                "horizon", f"is past the limit of {most:,} for this many sellers and features"
            )
        if not 0 <= self.epochs <= job_limits.MARKET_EPOCHS:
            raise FieldError("epochs", f"must be from 0 to {job_limits.MARKET_EPOCHS:,}")
        if self.bernoulli and not all(self._means_are_chances(s) for s in self.sellers):
            raise FieldError("noise", "0/1 rewards need every true mean ⟨θ, x⟩ to be in [0, 1]")

    def _means_are_chances(self, seller: Seller) -> bool:
        low, high = {"constant": (1, 1), "positive": (0, 1), "signed": (-1, 1)}[self.users]
        for features in (seller.features, (seller.change or seller).features):
            ends = [(low * t * y, high * t * y) for t, y in zip(self.theta, features, strict=True)]
            if sum(map(min, ends)) < -ROUNDING or sum(map(max, ends)) > 1 + ROUNDING:
                return False
        return True


def safe_radius(theta: Vector, sigma: float, horizon: int) -> Radius:
    """The constant that covers Lemma E.1's radius in every round, rounded up to two decimals."""
    largest = Radius(math.hypot(*theta), sigma).after(horizon, len(theta), horizon)
    return Radius(math.ceil(100 * largest) / 100)
