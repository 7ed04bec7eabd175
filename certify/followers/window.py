"""UCB that remembers only its last `window` rounds, over all actions together."""

from fractions import Fraction
from typing import NamedTuple

from certify.followers.compiled import Draws, Floats, Integers, zeros
from certify.followers.estimates import tally
from certify.followers.parameters import ROUNDS
from certify.followers.protocol import Follower, Parameter, Setup
from certify.followers.ucb.player import UcbPlayer, new_ucb
from certify.model.instance import History


class WindowPlayer(NamedTuple):
    ucb: UcbPlayer
    actions: Integers  # a ring of the last plays, in which −1 is an empty slot
    rewards: Floats
    oldest: Integers  # one number: the slot that is overwritten next

    def foresee(self, watched: bool) -> int:
        return self.ucb.foresee(watched)

    def draw(self, likeliest: int, draws: Draws) -> int:
        return likeliest

    def learn(self, move: int, action: int, reward: float) -> None:
        slot = self.oldest[0]
        self.oldest[0] = (slot + 1) % len(self.actions)
        if self.actions[slot] >= 0:
            tally(self.ucb.estimates, self.actions[slot], self.rewards[slot], -1)
        self.actions[slot], self.rewards[slot] = action, reward
        self.ucb.learn(move, action, reward)

    def lead(self, target: int) -> float:
        return self.ucb.lead(target)


def _start(setup: Setup) -> WindowPlayer:
    """A history has no order, so each action's plays are taken to be spread evenly over it."""
    import numpy as np

    size, past = int(setup.values["window"]), setup.instance.past
    actions, total = np.full(size, -1, np.int64), sum(past.counts)
    if total:
        recent = [min(count, size * count // total + 2) for count in past.counts]
        ages = [(np.arange(k) + 0.5) / count for k, count in zip(recent, past.counts, strict=True)]
        newest = np.argsort(np.concatenate(ages), kind="stable")[:size]
        actions[size - len(newest) :] = np.repeat(np.arange(len(recent)), recent)[newest[::-1]]
    counts = np.bincount(actions[actions >= 0], minlength=len(past.counts))
    rewards = np.array([float(mean) for mean in (*past.means, Fraction(0))])[actions]
    ucb = new_ucb(setup, History(tuple(counts.tolist()), past.means))
    return WindowPlayer(ucb, actions, rewards, zeros(1, of=int))


_WINDOW = Parameter(
    "window", "the rounds it remembers", ROUNDS, lambda instance, _: max(1000, 20 * instance.game.n)
)
FOLLOWER = Follower("window", _start, (_WINDOW,), is_random=False, builds_on="ucb")
