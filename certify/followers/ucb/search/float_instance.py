"""A UCB instance in floats, for the searches."""

from fractions import Fraction

import numpy as np

from certify.games.rounding import power_below
from certify.games.scaled import Floats, Unit
from certify.kernel.interval import REAL
from certify.kernel.ucb.phased.luck import Luck, kept_for_bets
from certify.kernel.ucb.settings import clock_offset, ucb_of
from certify.model.instance import Instance


class FloatInstance:
    """An instance's learner in the follower's unit, and the unit of the leader's payoffs."""

    def __init__(self, instance: Instance) -> None:
        game, past = instance.game, instance.past
        self.instance = instance
        ends = [REAL.sqrt(square).lower for square in ucb_of(instance).c_squared]
        sigma = instance.noise.sigma if instance.noise else Fraction(0)
        known = instance.history.means if instance.history else ()
        lower, upper = instance.lower, instance.upper
        self.leader = Unit.covering([lower.leader.least(), upper.leader.most()])
        self.follower = Unit.covering(
            [lower.follower.least(), upper.follower.most(), *known],
            at_least=power_below(max(ends[1], sigma)) / 10,
        )
        # With 0/1 rewards a mean is also a chance, unless floats cannot hold c or the history then.
        is_modest = all(abs(value) < 10**6 for value in (ends[1], *known))
        self.has_chances = bool(instance.noise and instance.noise.bernoulli) and is_modest
        if self.has_chances:
            self.follower = Unit(Fraction(0), Fraction(1))
        self.least_c, self.most_c = map(self.follower.length, ends)
        self.sigma = self.follower.length(sigma)
        self.past_counts = np.array(past.counts, dtype=float)
        self.past_means = self.follower.points(known) if known else np.zeros(game.n)
        self.offset = clock_offset(instance)
        self.first = 1 if instance.opening else 0
        # The bets are a factor of 2 apart, so the best is a little looser than an ideal one.
        noise = instance.noise
        limits = Luck(instance, kept_for_bets(noise)).limits if noise else [0]
        self._wealth_limit = 1.1 * float(max(limits))

    def radius(self, plays: Floats, means: Floats | float) -> Floats:
        """About how far the lock-in's lines let N rewards stray from their means, over √N."""
        if not self.has_chances:
            return np.asarray(self.sigma * np.sqrt(2 * self._wealth_limit) + 0 * plays)
        spread = np.sqrt(2 * self._wealth_limit * np.clip(means * (1 - means), 0, 1))
        return np.asarray(spread + self._wealth_limit / 3 / np.sqrt(np.maximum(plays, 1)))

    def plays_to_reach(
        self, level: Floats, reward: Floats, width: Floats | float, trailing: int = 0
    ) -> Floats:
        """The new plays after which each index is down at `level`, up to the horizon.

        Actions lie on the last axis, or `trailing` axes before it.
        """
        shape = (-1,) + (1,) * trailing
        past, means = self.past_counts.reshape(shape), self.past_means.reshape(shape)
        room = np.maximum(level - reward, 1e-100)
        root = np.sqrt(np.maximum(np.square(width) + 4 * room * past * (means - reward), 0))
        plays = np.square((width + root) / (2 * room)) - past
        is_down = (past > 0) & (means + width / np.sqrt(np.maximum(past, 1)) < level)
        return np.where(is_down, 0, np.clip(plays, self.first, float(self.instance.rounds)))
