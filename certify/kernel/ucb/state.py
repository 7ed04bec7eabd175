"""The exact state of a noise-free UCB follower, moved on by whole stretches of rounds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from certify.formulas.ucb import Standing, index_lead, mean_after, worst_of_streak
from certify.kernel.interval import REAL, is_positive
from certify.kernel.require import require
from certify.kernel.ucb.settings import clock_offset, ucb_of
from certify.kernel.ucb.values import Streak
from certify.model import limits
from certify.model.instance import Instance

Item = TypeVar("Item")


def most_stretches(actions: int) -> int:
    return min(limits.STRETCHES, limits.STRETCH_COMPARISONS // actions)


def require_stretches(lengths: Sequence[int], total: int, actions: int, claim: str) -> None:
    require(len(lengths) <= most_stretches(actions), claim, "is longer than the limit")
    tiles = sum(lengths) == total and all(length > 0 for length in lengths)
    require(tiles, claim, "does not cover its rounds exactly")


def _replaced(values: tuple[Item, ...], action: int, value: Item) -> tuple[Item, ...]:
    return (*values[:action], value, *values[action + 1 :])


@dataclass(frozen=True)
class UcbState:
    c_squared: Fraction
    clock: int  # of the coming round
    counts: tuple[int, ...]
    means: tuple[Fraction, ...]

    @staticmethod
    def after_opening(instance: Instance, rewards: Sequence[Fraction]) -> UcbState:
        history = instance.history
        return UcbState(
            ucb_of(instance).c_squared[0],
            instance.opening + 1 + clock_offset(instance),
            history.counts if history else (1,) * instance.game.n,
            history.means if history else tuple(rewards),
        )

    def after(self, action: int, plays: int, reward: Fraction) -> UcbState:
        count = self.counts[action]
        mean = mean_after(count, self.means[action], plays, reward)
        return self._with(action, (mean, self.clock + plays, count + plays))

    def standing(self, action: int) -> Standing:
        return self.means[action], self.clock, self.counts[action]

    def _with(self, action: int, standing: Standing) -> UcbState:
        mean, clock, count = standing
        counts, means = _replaced(self.counts, action, count), _replaced(self.means, action, mean)
        return UcbState(self.c_squared, clock, counts, means)

    def choice(self) -> int:
        """The largest index; ties go to the lowest action."""
        best_of_count: dict[int, int] = {}
        for action, count in enumerate(self.counts):
            if self.means[action] > self.means[best_of_count.setdefault(count, action)]:
                best_of_count[count] = action
        # Indices with different counts never tie, because ln t is transcendental.
        best, *others = best_of_count.values()
        for action in others:
            if self._is_above(action, best):
                best = action
        return best

    def _is_above(self, action: int, other: int) -> bool:
        own, rival = self.standing(action), self.standing(other)
        return is_positive(lambda real: index_lead(own, rival, self.c_squared, real))

    def worst_in_stretch(self, action: int, rounds: int, reward: Fraction) -> UcbState:
        """If even this state picks `action`, the follower picks it in each of the next rounds."""
        return self._with(action, worst_of_streak(self.standing(action), rounds, reward, REAL))

    def along(self, path: Sequence[Streak], rewards: Sequence[Fraction], claim: str) -> UcbState:
        """The state after `path`, which is proved to be what the follower plays."""
        state = self
        for streak in path:
            picked = 0 <= streak.action < len(self.counts) and streak.action == (
                state.worst_in_stretch(
                    streak.action, streak.rounds, rewards[streak.action]
                ).choice()
            )
            require(picked, claim, "the follower may leave this path")
            state = state.after(streak.action, streak.rounds, rewards[streak.action])
        return state
