"""UCB in floats, which the followers that build on it share."""

from math import inf, log, sqrt
from typing import NamedTuple

from certify.followers.compiled import Draws, step
from certify.followers.estimates import Estimates, index_of, largest_index, new_estimates, tally
from certify.followers.protocol import Setup
from certify.model.instance import History


class UcbPlayer(NamedTuple):
    estimates: Estimates
    c_squared: float
    ahead: float  # how far the clock runs ahead of the rewards that are remembered

    def foresee(self, watched: bool) -> int:
        return largest_index(self.estimates, bonus_scale(self))[0]

    def draw(self, likeliest: int, draws: Draws) -> int:
        return likeliest

    def learn(self, move: int, action: int, reward: float) -> None:
        tally(self.estimates, action, reward, 1)

    def lead(self, target: int) -> float:
        scale, rival = bonus_scale(self), -inf
        for action in range(len(self.estimates.counts)):
            if action != target:
                rival = max(rival, index_of(self.estimates, scale, action))
        return index_of(self.estimates, scale, target) - rival


@step
def bonus_scale(ucb: UcbPlayer) -> float:
    """√(c²·ln clock)."""
    seen = ucb.estimates.seen
    return sqrt(ucb.c_squared * log(max(seen[0] + (seen[1] + ucb.ahead), 1.0)))


def new_ucb(setup: Setup, past: History | None = None) -> UcbPlayer:
    values = setup.values
    estimates = new_estimates(past or setup.instance.past, values.get("budget", 0.0))
    return UcbPlayer(estimates, float(values["c_squared"]), float(values["ahead"]))
