"""One run of a market: its users and true contexts, what the sellers report, and the play."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from certify.contextual import compiled
from certify.contextual.compiled import Floats, Integers
from certify.contextual.market import ROUNDING, Market, Radius, Seller

_SCORING = {"linucb": compiled.SHARED_ESTIMATE, "optgtm": compiled.OWN_ESTIMATE}
_WATCHING = {"myopic": compiled.MYOPIC, "under-trigger": compiled.UNDER_TRIGGER}


@dataclass(frozen=True)
class World:
    """What no seller or learner can change."""

    users: Floats  # round × feature
    contexts: Floats  # x*: round × arm × feature
    means: Floats  # μ: round × arm
    norm: float  # of the longest report that a myopic seller may make


@dataclass(frozen=True)
class Luck:
    """An episode's randomness, drawn ahead so that two strategies can meet the same."""

    noise: Floats
    draws: Floats


@dataclass(frozen=True)
class Episode:
    reports: Floats  # round × arm × feature
    pulled: Integers  # per round; −1 once every arm is removed
    rewards: Floats
    removed: Integers  # per arm: the round of its removal, from 1, or 0

    @property
    def pulls(self) -> Integers:
        return np.bincount(self.pulled + 1, minlength=len(self.removed) + 1)[1:]

    def regrets(self, world: World) -> Floats:
        """Per round. A round without a pull earns 0."""
        earned = world.means[np.arange(len(self.pulled)), self.pulled] * (self.pulled >= 0)
        return np.asarray(world.means.max(axis=1) - earned)

    def manipulation(self, world: World) -> Floats:
        """Σₜ‖x* − x‖ per arm, over the rounds in which it is still in the market."""
        distances = np.linalg.norm(self.reports - world.contexts, axis=2)
        return np.array([distances[: end or None, i].sum() for i, end in enumerate(self.removed)])


def world_of(theta: Floats, users: Floats, contexts: Floats) -> World:
    norm = max(1.0, math.sqrt(np.square(contexts).sum(axis=2).max()))
    # Summed in the learners' order, so that a truthful v equals μ to the last bit.
    means = sum(weight * contexts[:, :, j] for j, weight in enumerate(theta))
    return World(users, contexts, np.asarray(means), norm)


def draw_world(market: Market, random: np.random.Generator) -> World:
    shape = market.horizon, len(market.theta)
    low = {"constant": 1, "positive": 0, "signed": -1}[market.users]
    users = random.uniform(low, 1, shape)
    contexts = users[:, None, :] * np.array([seller.features for seller in market.sellers])
    for arm, seller in enumerate(market.sellers):
        if seller.change:
            start = seller.change.round - 1
            contexts[start:, arm] = users[start:] * seller.change.features
        if seller.in_stock < 1:
            contexts[random.random(market.horizon) >= seller.in_stock, arm] = 0
    return world_of(np.array(market.theta), users, contexts)


def draw_luck(market: Market, random: np.random.Generator) -> Luck:
    rounds = market.horizon
    noise = random.random(rounds) if market.bernoulli else random.normal(0, market.sigma, rounds)
    return Luck(noise, random.random(rounds))


def _lie(market: Market, seller: Seller) -> Floats:
    """The shortest change to a report that raises ⟨θ, x⟩ by `by`."""
    theta = np.array(market.theta)
    return np.asarray(seller.by * theta / (theta @ theta))


def _share(market: Market, seller: Seller) -> float:
    """By default a reserve of σ·W(n)/2, which is √(ln T) standard deviations of the noise."""
    return max(0.0, 0.999 - market.sigma / 2) if seller.share is None else seller.share


def planned_reports(market: Market, world: World) -> Floats:
    """Every report that does not depend on the play. The watching sellers start from the truth."""
    reports = world.contexts.copy()
    for arm, seller in enumerate(market.sellers):
        if seller.strategy == "inflate":
            reports[:, arm] += _lie(market, seller)
        elif seller.strategy == "average":
            reports[:, arm] = world.users * seller.features * seller.in_stock
        elif seller.strategy in ("fixed", "gradient"):
            reports[:, arm] = world.users * (seller.reports or seller.features)
    return reports


@lru_cache(maxsize=4)
def _radii(radius: Radius, features: int, horizon: int) -> Floats:
    if not radius.sigma:
        return np.full(horizon + 1, float(radius.base))
    return np.array([radius.after(n, features, horizon) for n in range(horizon + 1)])


@lru_cache(maxsize=4)
def _allowances(learner: str, horizon: int) -> Floats:
    if learner in ("ggtm", "optgtm"):
        return np.asarray(2 * np.sqrt(np.arange(horizon + 2) * math.log(horizon)))
    return np.full(horizon + 2, ROUNDING if learner == "mechanism3" else np.inf)


def play(market: Market, world: World, luck: Luck, reports: Floats | None = None) -> Episode:
    """`reports` replaces the planned ones, and the watching sellers write into it."""
    reports = planned_reports(market, world) if reports is None else reports
    platform, horizon, sellers = market.platform, market.horizon, market.sellers
    learner = platform.learner
    radius = platform.radius if learner in _SCORING else Radius(0.0)
    uniform_at_end = {"uniform": horizon, "mechanism3": len(sellers) + 1}.get(learner, 0)
    pulled, rewards, removed = compiled.play_episode(
        reports,
        world.means,
        luck.noise,
        market.bernoulli,
        luck.draws,
        _SCORING.get(learner, compiled.KNOWN_THETA),
        np.array(market.theta, dtype=np.float64),
        _radii(radius, len(market.theta), horizon),
        _allowances(learner, horizon),
        learner == "mechanism3",
        platform.warm_up,
        horizon - uniform_at_end - 1,
        platform.ties == "random",
        np.array([_WATCHING.get(s.strategy, compiled.AS_GIVEN) for s in sellers], dtype=np.int64),
        np.array([_lie(market, seller) for seller in sellers]),
        np.array([_share(market, seller) for seller in sellers], dtype=np.float64),
        world.norm,
    )
    return Episode(reports, pulled, rewards, removed)
