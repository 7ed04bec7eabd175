"""Search the steering policy with the highest floor, where rewards are noisy or have a history.

A policy is given by the reward that it pays each action; the leader earns the hull's height there.
Rough policies that favour one action are ranked first, and the best is improved step by step.
"""

from fractions import Fraction
from functools import partial

import numpy as np

from certify.followers.ucb.search.level import PolicyHulls
from certify.followers.ucb.search.phased.float_luck import FloatLuck, highest_true
from certify.games.rounding import decimal_of, first_true
from certify.games.scaled import Floats
from certify.kernel.ucb.floor import paid_by
from certify.kernel.ucb.phased.floor import is_lucky_cap
from certify.kernel.ucb.phased.forced import Indices
from certify.kernel.ucb.phased.luck import BELOW
from certify.kernel.ucb.phased.values import FloorCell
from certify.kernel.ucb.values import FloorWitness
from certify.model import limits
from certify.model.game import Mixture

_FAVOURITES, _MOVED, _CELLS = 4, 6, 16


def proved_level(
    indices: Indices, luck: FloatLuck, means: list[Fraction], guess: float, rounds: tuple[int, int]
) -> Fraction:
    """The guess, lowered until the kernel accepts it."""
    step = 1e-13 * (1 + abs(guess))
    while True:
        level = luck.floats.follower.exact(decimal_of(guess - step))
        if indices.exceeds(tuple(means), level, *rounds):
            return level
        step *= 30


class PolicyFloors:
    """The floors of many policies at once. Each is three arrays with an entry for each action: the
    least and the most that the follower gets, and the least that the leader does."""

    def __init__(self, luck: FloatLuck) -> None:
        self.luck, instance = luck, luck.floats.instance
        self.first_round = instance.opening + 1.0
        self.longest_warm_up = (instance.rounds - instance.opening) // 2

    def warm_ups(self, count: int) -> Floats:
        """Without noise an index never dips, and so no rounds need be written off."""
        if not self.luck.floats.sigma or not self.longest_warm_up:
            return np.zeros(1)
        longer = np.geomspace(1 + self.longest_warm_up**0.4, self.longest_warm_up + 1, count - 1)
        return np.unique(np.append(0, np.floor(longer) - 1))

    def _rough_levels(self, least: Floats, warm_ups: Floats) -> Floats:
        """As `FloatLuck.best_level`, in fewer steps."""
        luck, forced = self.luck, self.luck.forced_by(least, 2)

        def holds(level: Floats) -> Floats:
            return forced(level, self.first_round + warm_ups, 6)[1] > luck.rounds

        low, high = luck.level_range(least)
        # Each step gains as much relative precision near the best mean as it does far from it.
        top, scale = least.max(axis=-1), luck.last_width / luck.rounds**0.5 / 10 + 1e-12
        low, high = (np.arcsinh((end - top) / scale) for end in (low, high))
        found = highest_true(lambda at: holds(top + scale * np.sinh(at)), low, high, 13)
        return np.asarray(top + scale * np.sinh(found))

    def _starts(self, most: Floats, levels: Floats, cells: int) -> Floats:
        """Cells from each level up to where the caps no longer fill the horizon."""
        luck = self.luck

        def fills(log_height: Floats) -> Floats:
            level = levels + np.exp(log_height)
            return np.asarray(luck.caps(level[:, None], most).sum(axis=-1) >= luck.rounds)

        heights = np.exp(highest_true(fills, levels * 0 - 25, levels * 0 + 3, 7))
        return np.asarray(levels + np.linspace(0, 1, cells)[:, None] * heights)

    def _totals(self, paid: list[Floats], warm_ups: Floats, starts: Floats) -> Floats:
        luck, (least, most, payoffs) = self.luck, paid
        caps = luck.caps(starts[..., None], most)
        caps = np.where(
            (warm_ups[:, None] == 0) & (luck.untouched(luck.last_width) < starts[..., None]),
            0,
            caps,
        )
        ends = np.append(starts[1:], starts[-1:] * 0 + 1e9, axis=0)
        fewest = np.minimum(luck.forced_by(least, 3)(ends, self.first_round + warm_ups, 3)[0], caps)
        order = np.broadcast_to(payoffs.argsort(axis=-1), caps.shape)
        left = luck.rounds - fewest.sum(axis=-1, keepdims=True)
        is_full = np.take_along_axis(caps - fewest, order, -1).cumsum(axis=-1) >= left
        is_full[..., -1] = True
        marginal = np.take_along_axis(order, is_full.argmax(axis=-1)[..., None], -1)
        rate = np.take_along_axis(np.broadcast_to(payoffs, caps.shape), marginal, -1)
        short = np.maximum(rate - payoffs, 0)
        lost = (np.maximum(luck.first + warm_ups[:, None] - caps, 0) * short).max(axis=-1)
        surplus = (np.where(payoffs < rate, caps, fewest) * (payoffs - rate)).sum(axis=-1)
        totals = (luck.rounds * rate[..., 0] + surplus - lost).min(axis=0)
        return np.asarray(np.maximum(totals, luck.rounds * payoffs.min(axis=-1)))

    def estimates(self, paid: list[Floats], warm_ups: Floats) -> Floats:
        levels = self._rough_levels(paid[0], warm_ups)
        return self._totals(paid, warm_ups, self._starts(paid[1], levels, 6))

    def witness(self, indices: Indices, policy: tuple[Mixture, ...], near: float) -> FloorWitness:
        """For the best warm-up near the given one."""
        luck, floats = self.luck, self.luck.floats
        least, most, payoffs = paid_by(floats.instance, policy, "bounds.policy")
        warm_ups = np.unique(
            np.floor(np.minimum(near * np.array([0, 1, 1.3, 2, 4]), self.longest_warm_up))
        )
        paid = [
            floats.follower.points(least),
            floats.follower.points(most),
            floats.leader.points(payoffs),
        ]
        paid = [np.tile(values, (len(warm_ups), 1)) for values in paid]
        levels = luck.best_level(paid[0], self.first_round + warm_ups, luck.rounds)
        starts = self._starts(paid[1], levels, min(_CELLS, limits.CELL_ACTIONS // len(least)))
        totals, in_one = (self._totals(paid, warm_ups, cells) for cells in (starts, starts[:1]))
        best = int(totals.argmax())
        warm_up = min(int(warm_ups[best]), self.longest_warm_up)
        rounds = floats.instance.opening + warm_up + 1, indices.rounds
        level = proved_level(indices, luck, least, levels[best], rounds)

        def cell(start: Fraction) -> FloorCell:
            guesses = luck.caps(floats.follower.points([start]), paid[1][0])
            checks = (
                partial(is_lucky_cap, indices, *pair, start, warm_up) for pair in enumerate(most)
            )
            caps = (
                0 if holds(0) else first_true(holds, int(guess), 0, indices.rounds)
                for holds, guess in zip(checks, guesses, strict=True)
            )
            return FloorCell(start, tuple(caps))

        helps = totals[best] - in_one[best] > 1e-5 * luck.rounds
        higher = (max(level, floats.follower.exact(decimal_of(at))) for at in starts[1:, best])
        return FloorWitness(
            warm_up, level, cell(level).caps, tuple(map(cell, higher)) if helps else None
        )


class PhasedFloorSearch:
    def __init__(self, luck: FloatLuck, hulls: PolicyHulls) -> None:
        self.luck, self.hulls, self.floors = luck, hulls, PolicyFloors(luck)

    def _estimates(self, rewards: Floats, warm_ups: Floats) -> Floats:
        return self.floors.estimates(self.hulls.paid(rewards), warm_ups)

    def _levels_alone(self, rewards: Floats, warm_ups: Floats) -> Floats:
        """The least index of each action if it takes nearly every round: by warm-up and reward."""
        luck = self.luck
        plays = np.geomspace(1, luck.rounds, 24)[:, None, None]
        slopes, constants = luck.lines(BELOW, rewards, 3)
        counts = luck.past + plays
        means = ((slopes * plays + constants).max(axis=0) + luck.past_totals) / counts
        rounds = np.maximum(plays, self.floors.first_round + warm_ups[:, None, None, None])
        widths = luck.floats.least_c * luck.root_log(rounds)
        return np.asarray(
            np.minimum(means + widths / np.sqrt(counts), luck.untouched(widths)).min(axis=1)
        )

    def _favouring(self) -> tuple[Floats, Floats]:
        """For each of the most promising actions, a policy that favours it, and its warm-up."""
        luck, hulls, warm_ups = self.luck, self.hulls, self.floors.warm_ups(7)
        safest, span = hulls.rewards[:, 0].max(), np.ptp(hulls.rewards) + 1e-9
        steps = np.append(0, np.geomspace(min(luck.rounds**-0.5, 0.01), 1, 14))[:, None]
        rewards = np.clip(safest + span * steps, hulls.peak_rewards, hulls.rewards[:, -1])
        rewards = np.vstack([rewards, hulls.peak_rewards])
        levels, rates = self._levels_alone(rewards, warm_ups), hulls.payoff_at(rewards)
        promise = np.where(levels.max(axis=0) > safest, rates, rates - 1).max(axis=0)
        policies, chosen = [], []
        for action in np.argsort(-promise, kind="stable")[:_FAVOURITES]:
            level, rate = levels[:, :, action, None, None], rates[:, action, None, None]
            costs = luck.caps(level, hulls.highest.T) * np.maximum(rate - hulls.payoffs.T, 0)
            costs[..., action] = 0
            totals = (luck.rounds - warm_ups[:, None] / 2) * rates[:, action] - costs.min(2).sum(-1)
            warm_up, place = np.unravel_index(totals.argmax(), totals.shape)
            corners = costs[warm_up, place].argmin(axis=0)
            policies.append(hulls.rewards[np.arange(len(corners)), corners])
            policies[-1][action] = rewards[place, action]
            chosen.append(warm_ups[warm_up])
        return np.array(policies), np.array(chosen)

    def best_rewards(self, without_noise: Floats) -> tuple[float, Floats, float]:
        """The estimated floor, the reward for each action, and the warm-up."""
        hulls, longest = self.hulls, self.floors.longest_warm_up
        policies, warm_ups = self._favouring()
        policies = np.vstack([policies, without_noise, hulls.peak_rewards])
        warm_ups = np.append(warm_ups, [0, 0])
        totals = self._estimates(policies, warm_ups)
        top = int(totals.argmax())
        total, rewards, warm_up = totals[top], policies[top], warm_ups[top]

        others = np.sort(rewards)[-2:]
        distances = np.where(rewards == others[-1], rewards - others[0], others[-1] - rewards)
        moved = np.argsort(np.where(rewards == others[-1], -1, distances), kind="stable")[:_MOVED]
        steps = (
            np.minimum(
                distances + self.luck.last_width / self.luck.rounds**0.5,
                np.ptp(hulls.rewards, axis=1),
            )[moved]
            / 3
        )
        together, factor = np.zeros_like(rewards), 2.0
        for _ in range(8):
            moves = np.zeros((len(moved), len(rewards)))
            moves[np.arange(len(moved)), moved] = steps
            moves = np.vstack([moves, -moves, together, 0 * together, 0 * together])
            policies = np.clip(rewards + moves, hulls.rewards[:, 0], hulls.rewards[:, -1])
            warm_ups = np.full(len(moves), warm_up)
            warm_ups[-2:] = np.floor([min(warm_up * factor + 8, longest), warm_up / factor])
            gains = self._estimates(policies, warm_ups) - total
            up, down = gains[: 2 * len(moved)].reshape(2, -1)
            helps, top = np.maximum(up, down) > 0, int(gains.argmax())
            together = np.zeros_like(rewards)
            together[moved] = np.where(up > down, steps, -steps) * helps
            steps = np.where(helps, steps, steps / 2.5)
            factor = factor if gains[-2:].max() > 0 else factor**0.7
            if gains[top] > 0:
                total, rewards, warm_up = total + gains[top], policies[top], warm_ups[top]
        return float(total), rewards, float(warm_up)
