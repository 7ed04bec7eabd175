"""Search the steering policy with the highest floor, for exact rewards.

At a level z, an action paid r is played about w²/(z − r)² times. With a price ν on each round,
every action picks its own best r. One action then takes the rounds that are left.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from certify.followers.ucb.search.float_instance import FloatInstance
from certify.followers.ucb.search.level import (
    PolicyHulls,
    best_level,
    pigeonhole_offset,
    samples_per_log,
)
from certify.games.rounding import first_true
from certify.games.scaled import Floats
from certify.kernel.ucb.floor import is_cap, paid_by
from certify.kernel.ucb.index_bounds import IndexBounds
from certify.kernel.ucb.values import FloorWitness
from certify.model.game import Mixture


class FloorSearch:
    def __init__(self, floats: FloatInstance, hulls: PolicyHulls) -> None:
        self.floats, self.hulls = floats, hulls
        self.index_bounds = index_bounds = IndexBounds(replace(floats.instance, noise=None), 0)
        self.rounds, unit = float(index_bounds.rounds), floats.follower
        self.c = float(index_bounds.c_squared / unit.size**2) ** 0.5
        self.root = np.sqrt(np.log(float(index_bounds.last_clock)))

    def _caps(self, level: Floats, rewards: Floats, trailing: int = 0) -> Floats:
        return self.floats.plays_to_reach(level, rewards, self.floats.most_c * self.root, trailing)

    def totals(self, paid: list[Floats]) -> Floats:
        """The floor of each policy, as the kernel will find it. See `PolicyHulls.paid`."""
        floats, index_bounds, (rewards, highest, payoffs) = self.floats, self.index_bounds, paid
        counts = floats.past_counts + np.array([floats.first, self.rounds])[:, None, None]
        means = rewards + floats.past_counts * (floats.past_means - rewards) / counts
        indices = means + self.c * np.sqrt(np.log(float(index_bounds.first_clock)) / counts)
        level, least = indices.min(axis=0).max(axis=1), means.min(axis=0)
        if self.c > 1e-30:
            top = least.max(axis=1)
            offset = pigeonhole_offset(
                (top[:, None] - least) / self.c, samples_per_log(index_bounds)
            )
            level = np.maximum(level, top + self.c * offset)
        caps = np.ceil(self._caps(level[:, None], highest))
        order = payoffs.argsort(axis=1)
        filled = np.minimum(np.take_along_axis(caps, order, 1).cumsum(axis=1), self.rounds)
        filled[:, -1] = self.rounds
        plays = np.diff(filled, axis=1, prepend=0)
        return np.asarray((plays * np.take_along_axis(payoffs, order, 1)).sum(axis=1))

    def _priced(self, levels: Floats, rates: Floats) -> tuple[Floats, Floats]:
        """Each action's reward and plays at each level, when a round costs its rate."""
        hulls, level, rate = self.hulls, levels[:, None, None], rates[:, None, None]
        start, height = hulls.rewards[:, :-1], hulls.payoffs[:, :-1]
        # On a falling edge (ℓ − ν)/(z − r)² peaks inside. On a rising one it peaks at a corner.
        fall = np.maximum(-hulls.slopes, 1e-14)
        inside = level - 2 * (rate - height + fall * (level - start)) / fall
        inside = np.clip(inside, start, hulls.rewards[:, 1:])
        shape = (len(levels), *hulls.rewards.shape)
        rewards = np.concatenate([np.broadcast_to(hulls.rewards, shape), inside], axis=2)
        heights = height + hulls.slopes * (inside - start)
        payoffs = np.concatenate([np.broadcast_to(hulls.payoffs, shape), heights], axis=2)
        highest = hulls.highest_at(rewards.swapaxes(1, 2)).swapaxes(1, 2)
        plays = self._caps(level, highest, trailing=1)
        best = (plays * (payoffs - rate) - 1e-12 * rewards).argmax(axis=2)[..., None]
        return np.take_along_axis(rewards, best, 2)[..., 0], np.take_along_axis(plays, best, 2)[
            ..., 0
        ]

    def _main_rewards(self, levels: Floats, plays: Floats | float) -> tuple[Floats, Floats]:
        """What each action must be paid to hold the level for so many plays, and what it earns."""
        floats, hulls = self.floats, self.hulls
        counts = floats.past_counts + plays
        needed = levels[:, None] * counts - self.c * self.root * np.sqrt(counts)
        needed = (needed - floats.past_counts * floats.past_means) / plays
        rewards = np.clip(needed, hulls.peak_rewards, hulls.rewards[:, -1])
        return rewards, hulls.payoff_at(rewards) - 1e3 * np.maximum(needed - rewards, 0)

    def _policy(self, levels: Floats, rates: Floats, main: Floats | None) -> Floats:
        """The `main` action, by default the one that earns most by it, takes the rounds left."""
        rewards, plays = self._priced(levels, rates)
        rest = np.maximum(self.rounds - plays.sum(axis=1, keepdims=True) + plays, 1)
        raised, payoffs = self._main_rewards(levels, rest)
        if main is None:
            main = (rest * payoffs - plays * self.hulls.payoff_at(rewards)).argmax(axis=1)
        chosen = np.arange(len(levels)), main
        rewards[chosen] = raised[chosen]
        return rewards

    def _best_at(self, levels: Floats) -> tuple[Floats, Floats]:
        """At each level, the better of one favourite action and a price that fills the horizon."""
        low, high = np.full_like(levels, -1), np.full_like(levels, 2)
        for _ in range(16):
            middle = (low + high) / 2
            fits = self._priced(levels, middle)[1].sum(axis=1) < self.rounds
            low, high = np.where(fits, low, middle), np.where(fits, middle, high)
        shared = self._policy(levels, high, None)
        alone = self._main_rewards(levels, self.rounds)[1]
        favoured = self._policy(levels, alone.max(axis=1), alone.argmax(axis=1))
        totals = [self.totals(self.hulls.paid(rewards)) for rewards in (shared, favoured)]
        return np.max(totals, axis=0), np.where((totals[0] > totals[1])[:, None], shared, favoured)

    def best_rewards(self) -> tuple[float, Floats]:
        hulls, slack = self.hulls, self.c * self.root / np.sqrt(self.rounds)
        lowest = min(hulls.rewards[:, 0].max(), *self.floats.past_means)
        highest = hulls.rewards.max() + slack * np.sqrt(len(hulls.rows))
        corners = hulls.rewards[np.argsort(-hulls.best, kind="stable")[:4]].ravel() + slack
        levels = np.unique(np.append(np.linspace(lowest, highest, 48), corners))
        # Paying every action its peak needs no level at all.
        total, rewards = self.totals(hulls.paid(hulls.peak_rewards[None]))[0], hulls.peak_rewards
        for _ in range(3 + len(str(self.index_bounds.rounds)) // 3):
            totals, policies = self._best_at(levels)
            top = int(totals.argmax())
            if totals[top] > total:
                total, rewards = totals[top], policies[top]
            around = levels[max(top - 1, 0)], levels[min(top + 1, len(levels) - 1)]
            levels = np.linspace(*around, 17)
        return float(total), rewards

    def witness(self, policy: tuple[Mixture, ...]) -> FloorWitness:
        known, unit = self.index_bounds, self.floats.follower
        least, most, _ = paid_by(known.instance, policy, "bounds.policy")
        level = best_level(known, least)
        guesses = self._caps(unit.points([level]), unit.points(most))
        caps = tuple(
            first_true(partial(is_cap, known, k, most[k], level), int(guess), 0, known.rounds)
            for k, guess in enumerate(guesses)
        )
        return FloorWitness(0, level, caps)
