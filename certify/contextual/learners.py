"""The learners, round by round: `choose` from the reports, then `learn` from the reward.

compiled.py plays the same rules over a whole episode, and the tests hold the two together.
"""

import math
from copy import deepcopy
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from certify.contextual.market import ROUNDING, Radius, Ties
from certify.model.errors import InputError

Floats = NDArray[np.float64]


def _whole(value: int, name: str, least: int) -> int:
    if not isinstance(value, Integral) or value < least:
        raise InputError(f"{name}: must be a whole number, {least} or more")
    return int(value)


def _numbers(values: ArrayLike, name: str, dimensions: int, wanted: str) -> Floats:
    try:
        array = np.array(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name}: must be {wanted}") from None
    if array.ndim != dimensions or not array.size or not np.isfinite(array).all():
        raise InputError(f"{name}: must be {wanted}")
    return array


def _radius(radius: float, sigma: float) -> Radius:
    for name, value in ("radius", radius), ("sigma", sigma):
        if not isinstance(value, Real) or not 0 <= value < math.inf:
            raise InputError(f"{name}: must be a number, 0 or more")
    return Radius(float(radius), float(sigma))


class _Learner:
    """Arms count from 0, as the rows of `reports` do. Rounds count from 1."""

    def __init__(self, arms: int, features: int | None, ties: Ties, seed: int | None) -> None:
        if ties not in ("random", "lowest"):
            raise InputError("ties: must be 'random' or 'lowest'")
        self.round = 0
        self.pulls = [0] * _whole(arms, "arms", 1)
        self.removed: dict[int, int] = {}  # arm -> the round of its removal
        self._features = features
        self._ties = ties
        self._horizon: float = math.inf
        self._random = np.random.default_rng(None if seed is None else _whole(seed, "seed", 0))
        self._waiting: tuple[int, Floats] | None = None

    @property
    def active(self) -> list[int]:
        return [arm for arm in range(len(self.pulls)) if arm not in self.removed]

    def choose(self, reports: ArrayLike) -> int | None:
        """The arm to pull, given one row of features per arm. None once every arm is removed."""
        if self._waiting is not None:
            raise InputError("choose: the last pull has no reward yet; call learn(reward) first")
        if self.round == self._horizon:
            raise InputError(f"choose: all {self.round:,} rounds of the horizon have been played")
        wanted = f"{len(self.pulls)} rows of {self._features or 'equally many'} finite numbers"
        rows = _numbers(reports, "reports", 2, wanted)
        if rows.shape != (len(self.pulls), self._features or rows.shape[1]):
            raise InputError(f"reports: must be {wanted}")
        self.round += 1
        draw, best = self._random.random(), self.active
        if not best:
            return None
        if not self._plays_uniformly():
            scores = {arm: self._score(arm, rows[arm]) for arm in best}
            top = max(scores.values())
            best = [arm for arm in best if scores[arm] == top]
            draw = draw if self._ties == "random" else 0.0
        arm = best[int(draw * len(best))]
        self._waiting = arm, rows[arm]
        return arm

    def learn(self, reward: float) -> None:
        """Takes the reward of the arm just chosen, and removes that arm if its trigger fires."""
        if self._waiting is None:
            raise InputError("learn: no pull is waiting for a reward; call choose(reports) first")
        value = float(_numbers(reward, "reward", 0, "one finite number"))
        (arm, report), self._waiting = self._waiting, None
        self.pulls[arm] += 1
        if self._observe(arm, report, value):
            self.removed[arm] = self.round

    def _plays_uniformly(self) -> bool:
        return False

    def _score(self, arm: int, report: Floats) -> float:
        return 0.0

    def _observe(self, arm: int, report: Floats, reward: float) -> bool:
        """Whether the arm must go."""
        return False


class _Estimate:
    """Ridge regression with λ = 1, which keeps V⁻¹ by rank-one updates."""

    def __init__(self, features: int, radius: Radius, horizon: int) -> None:
        self.inverse = np.eye(_whole(features, "features", 1))
        self.theta = np.zeros(features)
        self.radius, self.horizon, self.pulls = radius, horizon, 0

    def bounds(self, x: Floats) -> tuple[float, float]:
        """L and U."""
        rho = self.radius.after(self.pulls, len(x), self.horizon)
        mean, spread = float(self.theta @ x), float(x @ self.inverse @ x)
        width = rho * math.sqrt(max(spread, 0.0))
        return mean - width, mean + width

    def update(self, x: Floats, reward: float) -> None:
        direction = self.inverse @ x
        gain = direction / (1 + x @ direction)
        self.theta += gain * (reward - self.theta @ x)
        self.inverse -= np.outer(gain, direction)
        self.pulls += 1


class _Trigger:
    """Fires when an arm's claims exceed its rewards by more than W(n) = 2√(n ln T)."""

    def __init__(self, arms: int, horizon: int) -> None:
        self.excess = [0.0] * arms
        self.ln_horizon = math.log(horizon)

    def fires(self, arm: int, pulls: int, claim: float, reward: float) -> bool:
        self.excess[arm] += claim - reward
        return self.excess[arm] > 2 * math.sqrt(pulls * self.ln_horizon)


class Uniform(_Learner):
    """Ignores the reports."""

    def __init__(self, arms: int, *, seed: int | None = None) -> None:
        super().__init__(arms, None, "random", seed)


class Greedy(_Learner):
    """Knows θ and believes every report: pulls the largest v = ⟨θ, x⟩."""

    def __init__(
        self, arms: int, *, theta: ArrayLike, ties: Ties = "random", seed: int | None = None
    ) -> None:
        self._theta = _numbers(theta, "theta", 1, "a list of finite numbers")
        super().__init__(arms, len(self._theta), ties, seed)

    def _score(self, arm: int, report: Floats) -> float:
        return float(self._theta @ report)


class GGTM(Greedy):
    """Mechanism 1: greedy among active arms; removes an arm once Σv > Σr + W(n)."""

    def __init__(
        self,
        arms: int,
        *,
        theta: ArrayLike,
        horizon: int,
        ties: Ties = "random",
        seed: int | None = None,
    ) -> None:
        super().__init__(arms, theta=theta, ties=ties, seed=seed)
        self._horizon = _whole(horizon, "horizon", 2)
        self._trigger = _Trigger(arms, horizon)

    def _observe(self, arm: int, report: Floats, reward: float) -> bool:
        return self._trigger.fires(arm, self.pulls[arm], self._score(arm, report), reward)


class Mechanism3(Greedy):
    """For rewards without noise: removes an arm once v > r; the last K + 1 rounds are uniform."""

    def __init__(
        self,
        arms: int,
        *,
        theta: ArrayLike,
        horizon: int,
        ties: Ties = "random",
        seed: int | None = None,
    ) -> None:
        super().__init__(arms, theta=theta, ties=ties, seed=seed)
        self._horizon = _whole(horizon, "horizon", 2)

    def _plays_uniformly(self) -> bool:
        return self.round > self._horizon - len(self.pulls) - 1

    def _observe(self, arm: int, report: Floats, reward: float) -> bool:
        return not self._plays_uniformly() and self._score(arm, report) - reward > ROUNDING


class LinUCB(_Learner):
    """One estimate of θ for all arms; pulls the largest U = ⟨θ̂, x⟩ + ρ√(xᵀV⁻¹x).

    After n pulls ρ = radius + sigma·√(4 ln T + d·ln(1 + n/d)), so it is constant by default.
    """

    def __init__(
        self,
        arms: int,
        *,
        features: int,
        horizon: int,
        radius: float,
        sigma: float = 0.0,
        ties: Ties = "random",
        seed: int | None = None,
    ) -> None:
        super().__init__(arms, features, ties, seed)
        self._horizon = _whole(horizon, "horizon", 2)
        self._estimates = [_Estimate(features, _radius(radius, sigma), horizon)] * arms

    def _score(self, arm: int, report: Floats) -> float:
        return self._estimates[arm].bounds(report)[1]

    def _observe(self, arm: int, report: Floats, reward: float) -> bool:
        self._estimates[arm].update(report, reward)
        return False


class OptGTM(LinUCB):
    """Mechanism 2: one estimate per arm; removes an arm once ΣL > Σr + W(n)."""

    def __init__(
        self,
        arms: int,
        *,
        features: int,
        horizon: int,
        radius: float,
        sigma: float = 0.0,
        ties: Ties = "random",
        seed: int | None = None,
    ) -> None:
        super().__init__(
            arms,
            features=features,
            horizon=horizon,
            radius=radius,
            sigma=sigma,
            ties=ties,
            seed=seed,
        )
        self._estimates = [deepcopy(shared) for shared in self._estimates]
        self._trigger = _Trigger(arms, horizon)

    def _observe(self, arm: int, report: Floats, reward: float) -> bool:
        # L comes first: an estimate that had seen this reward would explain it away.
        lower = self._estimates[arm].bounds(report)[0]
        self._estimates[arm].update(report, reward)
        return self._trigger.fires(arm, self.pulls[arm], lower, reward)
