"""swap-hedge in NumPy."""

from bisect import bisect
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any

import numpy as np

from certify.defences.learner import Actions, Defence, Number
from certify.followers.chances import stationary
from certify.followers.compiled import Floats

_LEAST_WEIGHT = 1e-100  # no draw can tell it from 0, and p = p·Q keeps a single solution
_FADED = 1e-3  # a row of weights that sums to less is scaled up again
_ROUNDING = 1e-13


class SwapHedge(Defence):
    """Learns, for each action, what it should have played in that action's place.

    `actions` is their number or their names. `range` holds every reward, and is (0, 1) by default.
    `eta` is the learning rate, by default the best for `horizon` in the worst case. Without a
    `seed` the draws come from the operating system, so that nobody can predict them.
    """

    kind = "swap-hedge"

    def __init__(
        self,
        actions: Actions,
        horizon: int,
        seed: int | None = None,
        *,
        eta: Number | None = None,
        range: Sequence[Number] | str | None = None,
    ) -> None:
        super().__init__(actions, horizon, seed, eta=eta, range=range)
        n, self._eta = len(self.actions), float(self._settings["eta"])
        # Entry [k, j] is about playing k in place of j, so a round changes one row.
        self._logs, self._weights = np.zeros((n, n)), np.ones((n, n))
        self._ones, self._others, self._first = np.ones(n), 1 - np.eye(n), np.eye(n)[0].copy()
        self._shares, self._chances = self._ones / n, (1 / n,) * n

    def clone(self) -> "SwapHedge":
        """A new one with the same settings, as river's `evaluate` asks."""
        return SwapHedge(self.actions, self.horizon, self.seed, **self._settings)

    def likeliest(self) -> Any:
        return self.actions[self._chances.index(max(self._chances))]

    def _draw(self) -> int:
        self.probabilities = self._chances
        ends = list(accumulate(self._chances))
        return bisect(ends, self._random() * ends[-1], hi=len(ends) - 1)

    def _hear(self, action: int, reward: float) -> None:
        if not (loss := 1 - self._scaled(reward)):
            return
        logs = self._logs[action]
        logs -= self._eta * loss / self._chances[action] * self._shares
        self._weights[action] = np.exp(logs) + _LEAST_WEIGHT
        sums = self._ones.dot(self._weights)
        if min(sums.tolist()) < _FADED:
            self._logs -= self._logs.max(axis=0)
            self._weights = np.exp(self._logs) + _LEAST_WEIGHT
            sums = self._ones.dot(self._weights)
        swaps = self._weights / sums
        self._shares = self._fixed_point(swaps)
        # Drawing from p·Q keeps every estimate's variance bounded, however p was rounded.
        self._chances = tuple(swaps.dot(self._shares).tolist())

    def _fixed_point(self, swaps: Floats) -> Floats:
        """The p with p = p·Q. Each action's outflow is summed, since 1 − Q_jj would cancel."""
        flows = swaps * self._others
        flows.ravel()[:: len(flows) + 1] = -self._ones.dot(flows)
        flows[0] = 1
        with suppress(np.linalg.LinAlgError):
            shares: Floats = np.linalg.solve(flows, self._first)
            if abs(sum(map(abs, shares.tolist())) - 1) < _ROUNDING:
                return np.abs(shares)
        # Groups of actions that all but never swap for each other need the slow, stable way.
        shares = np.empty(len(swaps))
        stationary(swaps.T.copy(), shares)
        return shares
