"""Find the noise-free follower's path, a stretch at a time. Floats decide all but close calls."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import log, sqrt

import numpy as np

from certify.followers.ucb.search.float_instance import FloatInstance
from certify.games.rounding import last_true
from certify.kernel.ucb.state import UcbState, most_stretches
from certify.kernel.ucb.values import Streak
from certify.model.errors import Undecided

_CLOSE = 1e-13


def too_many_stretches(actions: int) -> Undecided:
    return Undecided(
        f"the follower's path needs more than {most_stretches(actions):,} stretches; "
        "try a shorter honeypot or horizon"
    )


class Walk:
    def __init__(self, floats: FloatInstance, state: UcbState) -> None:
        self.unit, self.c, self.state = floats.follower, floats.least_c, state
        self.means = self.unit.points(state.means)
        self.spreads = self.c / np.sqrt(np.array(state.counts, dtype=float))
        self.tolerance = _CLOSE * (1 + 10 * self.c)

    def choice(self) -> int:
        indices = self.means + self.spreads * sqrt(log(self.state.clock))
        is_close = indices > indices.max() - self.tolerance
        return int(indices.argmax()) if is_close.sum() == 1 else self.state.choice()

    def _longest_stretch(self, action: int, reward: Fraction, most: int) -> int:
        state, count = self.state, self.state.counts[action]
        mean, paid = float(self.means[action]), self.unit.point(reward)
        rivals = self.means.copy()
        rivals[action] = -np.inf

        def holds(rounds: int) -> bool:
            plays, root = rounds - 1, sqrt(log(state.clock + rounds - 1))
            own = mean + min(paid - mean, 0) * plays / (count + plays)
            gap = own + self.c * root / sqrt(count + plays) - (rivals + self.spreads * root).max()
            if abs(gap) > self.tolerance:
                return bool(gap > 0)
            return state.worst_in_stretch(action, rounds, reward).choice() == action

        return last_true(holds, 1, most)

    def play(
        self, rewards: Sequence[Fraction], rounds: int, goes_on: Callable[[int], bool]
    ) -> tuple[Streak, ...]:
        """Move on by `rounds`, or until the coming action is one that `goes_on` refuses."""
        path: list[Streak] = []
        while rounds and goes_on(action := self.choice()):
            if len(path) == most_stretches(len(rewards)):
                raise too_many_stretches(len(rewards))
            length = self._longest_stretch(action, rewards[action], rounds)
            self.state = self.state.after(action, length, rewards[action])
            self.means[action] = self.unit.point(self.state.means[action])
            self.spreads[action] = self.c / sqrt(self.state.counts[action])
            path.append(Streak(action, length))
            rounds -= length
        return tuple(path)
