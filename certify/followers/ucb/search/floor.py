"""Search the steering policy with the highest floor.

At a level z, an action paid r is played about w²/(z − r)² times. With a price ν on each round,
every action picks its own best r. One action then takes the rounds that are left.
"""

from fractions import Fraction
from functools import partial

import numpy as np

from certify.followers.ucb.search.float_instance import FloatInstance
from certify.followers.ucb.search.level import Hulls, best_level, pigeonhole_offset, samples_per_log
from certify.games.hull import between, dense
from certify.games.rounding import first_true
from certify.games.scaled import Floats
from certify.kernel.ucb.floor import is_cap
from certify.kernel.ucb.index_bounds import IndexBounds
from certify.kernel.ucb.values import FloorWitness
from certify.model.game import Mixture


class FloorSearch:
    def __init__(self, floats: FloatInstance, hulls: Hulls, warm_up: int) -> None:
        self.floats, self.hulls, self.warm_up = floats, hulls, warm_up
        self.index_bounds = index_bounds = IndexBounds(floats.instance, warm_up)
        self.rounds, unit = float(index_bounds.rounds), floats.follower
        self.c = float(index_bounds.c_squared / unit.size**2) ** 0.5
        self.root = np.sqrt(np.log(float(index_bounds.last_clock)))
        actions = range(floats.instance.game.n)
        self.shortfalls = np.array(
            [unit.length(index_bounds.shortfall(action)) for action in actions]
        )

    def _caps(self, level: Floats, rewards: Floats, trailing: int = 0) -> Floats:
        floats, width = self.floats, self.floats.most_c * self.root
        plays = floats.plays_to_reach(level, rewards, width, trailing)
        for _ in range(2 if floats.sigma else 0):
            plays = floats.plays_to_reach(level, rewards, width + floats.radius(plays), trailing)
        return np.maximum(plays, self.index_bounds.free_plays)

    def _totals(self, rewards: Floats) -> Floats:
        """The floor of each policy, as the kernel will find it."""
        floats, index_bounds = self.floats, self.index_bounds
        counts = floats.past_counts + np.array([floats.first, self.rounds])[:, None, None]
        means = (
            rewards + floats.past_counts * (floats.past_means - rewards) / counts - self.shortfalls
        )
        indices = means + self.c * np.sqrt(np.log(float(index_bounds.first_clock)) / counts)
        level, least = indices.min(axis=0).max(axis=1), means.min(axis=0)
        if self.c > 1e-30:
            top = least.max(axis=1)
            offset = pigeonhole_offset(
                (top[:, None] - least) / self.c, samples_per_log(index_bounds)
            )
            level = np.maximum(level, top + self.c * offset)
        caps, payoffs = np.ceil(self._caps(level[:, None], rewards)), self.hulls.payoff_at(rewards)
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
        plays = self._caps(level, rewards, trailing=1)
        best = (plays * (payoffs - rate) - 1e-12 * rewards).argmax(axis=2)[..., None]
        return np.take_along_axis(rewards, best, 2)[..., 0], np.take_along_axis(plays, best, 2)[
            ..., 0
        ]

    def _main_rewards(self, levels: Floats, plays: Floats | float) -> tuple[Floats, Floats]:
        """What each action must be paid to hold the level for so many plays, and what it earns."""
        floats, hulls = self.floats, self.hulls
        counts = floats.past_counts + plays
        needed = (levels[:, None] + self.shortfalls) * counts - self.c * self.root * np.sqrt(counts)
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
        totals = self._totals(shared), self._totals(favoured)
        return np.maximum(*totals), np.where((totals[0] > totals[1])[:, None], shared, favoured)

    def best_rewards(self) -> tuple[float, Floats]:
        hulls, slack = self.hulls, self.c * self.root / np.sqrt(self.rounds)
        lowest = min(hulls.rewards[:, 0].max(), *self.floats.past_means) - self.shortfalls.max()
        highest = hulls.rewards.max() + slack * np.sqrt(len(hulls.rows))
        corners = hulls.rewards[np.argsort(-hulls.best, kind="stable")[:4]].ravel() + slack
        levels = np.unique(np.append(np.linspace(lowest, highest, 48), corners))
        # Paying every action its peak needs no level at all.
        total, rewards = self._totals(hulls.peak_rewards[None])[0], hulls.peak_rewards
        for _ in range(3 + len(str(self.index_bounds.rounds)) // 3):
            totals, policies = self._best_at(levels)
            top = int(totals.argmax())
            if totals[top] > total:
                total, rewards = totals[top], policies[top]
            around = levels[max(top - 1, 0)], levels[min(top + 1, len(levels) - 1)]
            levels = np.linspace(*around, 17)
        return float(total), rewards

    def _mixture(self, action: int, reward: float) -> Mixture:
        rows, corners = self.hulls.rows[action], self.hulls.rewards[action]
        place = float(np.interp(reward, corners[: len(rows)], np.arange(len(rows))))
        left = min(int(place), len(rows) - 1)
        parts = 10 ** (len(str(self.index_bounds.rounds)) // 2 + 3)
        low, high = ({rows[min(at, len(rows) - 1)]: Fraction(1)} for at in (left, left + 1))
        mix = between(low, high, Fraction(round((place - left) * parts), parts))
        return dense(mix, self.floats.instance.game.m)

    def witness(self, rewards: Floats) -> tuple[tuple[Mixture, ...], FloorWitness]:
        index_bounds, unit, game = (
            self.index_bounds,
            self.floats.follower,
            self.floats.instance.game,
        )
        policy = tuple(self._mixture(*pair) for pair in enumerate(rewards))
        paid = [game.follower.expected(mix, action) for action, mix in enumerate(policy)]
        level = best_level(index_bounds, paid)
        guesses = self._caps(unit.points([level]), unit.points(paid))
        caps = tuple(
            first_true(
                partial(is_cap, index_bounds, k, paid[k], level), int(guess), 0, index_bounds.rounds
            )
            for k, guess in enumerate(guesses)
        )
        return policy, FloorWitness(self.warm_up, level, caps)
