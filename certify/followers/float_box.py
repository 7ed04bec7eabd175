"""An instance's payoffs in floats, and the way back to short exact numbers."""

from fractions import Fraction

import numpy as np

from certify.games.coverage.floats import safest_coverage, short_coverage
from certify.games.hull import dense
from certify.games.lp.minimax import LARGEST, safest_mixture
from certify.games.rounding import power_below, rounded_mixture
from certify.games.scaled import Floats, Unit
from certify.model.coverage import CoverageInstance
from certify.model.game import Mixture
from certify.model.instance import Instance

_DIGITS = 10**9


class FloatBox:
    """Both ends of every payoff, with each player's scaled to [0, 1]. Rows are the leader's."""

    def __init__(self, instance: Instance) -> None:
        lower, upper = instance.lower, instance.upper
        self.instance, (self.m, self.n) = instance, instance.game.leader.shape
        self.resources = instance.game.resources if isinstance(instance, CoverageInstance) else 0
        if self.resources:  # there are two rows, but a policy's work grows as with n of them
            self.m = self.n
        self.payoff = Unit.covering([lower.leader.least(), upper.leader.most()])
        self.reward = Unit.covering([lower.follower.least(), upper.follower.most()])
        self.least_payoffs = self.payoff.matrix(lower.leader)
        self.most_payoffs = self.payoff.matrix(upper.leader)
        self.least_rewards = self.reward.matrix(lower.follower)
        self.most_rewards = self.reward.matrix(upper.follower)

    def reward_length(self, amount: Fraction) -> float:
        """An amount of reward as a float. One too large to matter is cut, so none overflows."""
        most = Fraction(LARGEST)
        return float(max(-most, min(most, amount / self.reward.size)))

    def prices(self, weights: Floats) -> list[Fraction]:
        """Multipliers that turn rewards into payoffs, in the instance's own units."""
        return short_weights(weights, self.payoff.size / self.reward.size)

    def safest_policy(self) -> tuple[Mixture, ...]:
        """The fixed mixture whose worst payoff to the leader is best."""
        if self.resources:
            losses, free = -self.least_payoffs, np.zeros(self.n)
            return self.always(safest_coverage(losses, self.resources, free)[1])
        return self.always(safest_mixture(-self.least_payoffs.T)[1])

    def always(self, mix: Floats, parts: int = _DIGITS) -> tuple[Mixture, ...]:
        """The policy that plays one mixture, or one coverage, whatever the follower does."""
        if self.resources:
            return (short_coverage(mix, self.resources, parts),)
        return (short_mixture(mix, parts),) * self.n


def short_weights(weights: Floats, scale: Fraction = Fraction(1)) -> list[Fraction]:
    """The weights times `scale`, as decimals that keep nine digits of the largest."""
    exact = [Fraction(weight) * scale if weight > 0 else Fraction(0) for weight in weights]
    step = power_below(max(exact) or Fraction(1)) / _DIGITS
    return [weight and round(weight / step) * step for weight in exact]


def short_mixture(weights: Floats, parts: int = _DIGITS) -> Mixture:
    used = np.flatnonzero(weights > 0).tolist()
    exact = [Fraction(weights[row]) for row in used]
    total = sum(exact)
    rounded = rounded_mixture([weight / total for weight in exact], parts)
    return dense(dict(zip(used, rounded, strict=True)), len(weights))
