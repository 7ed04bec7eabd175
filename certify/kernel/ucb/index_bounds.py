"""What holds of the follower's indices against every leader, as rationals rounded the safe way.

A round is *constrained* if it comes after the opening and the warm-up. In such a round, an action
with N samples whose true mean is μ has an index between

    μ − shortfall + √(c_squared·ln clock / N)    and    μ + width/√N

for every c in the range, on the event of noise.py.
"""

from collections.abc import Sequence
from fractions import Fraction

from certify.formulas.bounds import forced_plays
from certify.formulas.noise import effective_c
from certify.formulas.ucb import bonus, mean_after
from certify.kernel.interval import REAL
from certify.kernel.require import require
from certify.kernel.ucb.noise import noise_radius
from certify.kernel.ucb.settings import clock_offset, ucb_of
from certify.model.instance import Instance


class IndexBounds:
    def __init__(self, instance: Instance, warm_up: int) -> None:
        rounds, opening = instance.rounds, instance.opening
        require(0 <= warm_up < rounds - opening, "bounds", "the warm-up does not fit the horizon")
        self.instance, self.rounds, self.past = instance, rounds, instance.past
        self.clock_offset = clock_offset(instance)
        self.opening_plays = 1 if opening else 0  # each action's plays in the opening
        self.free_plays = (
            self.opening_plays + warm_up
        )  # the most it can have in unconstrained rounds
        self.first_clock = opening + warm_up + 1 + self.clock_offset
        self.last_clock = rounds + self.clock_offset
        # Samples held in a round, less that round's clock.
        self.samples_minus_clock = sum(self.past.counts) - 1 - self.clock_offset

        least_c, most_c = ucb_of(instance).c_squared
        largest_radius = noise_radius(instance, rounds)
        self.width: Fraction = (bonus(most_c, self.last_clock, 1, REAL) + largest_radius).upper
        self.c_squared, self._short_width = least_c, Fraction(0)
        if instance.is_noisy:
            # R(N)²/ln N falls as N grows, so the first constrained round is the worst.
            first_radius = noise_radius(instance, self.first_clock)
            c = effective_c(least_c, first_radius, self.first_clock, REAL).lower
            self.c_squared = max(c, Fraction(0)) ** 2
            if c < 0:
                short = largest_radius - bonus(least_c, self.first_clock, 1, REAL)
                self._short_width = max(short.upper, Fraction(0))

    def shortfall(self, action: int) -> Fraction:
        """How far below its true mean an index can be, where noise outweighs the bonus."""
        return (self._short_width / REAL.sqrt(max(self.past.counts[action], 1))).upper

    def mean(self, action: int, plays: int, reward: Fraction) -> Fraction:
        count, mean = self.past.counts[action], self.past.means[action]
        return Fraction(mean_after(count, mean, plays, reward))

    def least_mean(self, action: int, reward: Fraction) -> Fraction:
        """A floor on the index without its bonus, if every play pays at least `reward`."""
        ends = (self.mean(action, plays, reward) for plays in (self.opening_plays, self.rounds))
        return min(ends) - self.shortfall(action)

    def least_index(self, action: int, reward: Fraction) -> Fraction:
        """A floor on the index. It is concave or rising in 1/√N, so it is least at an end."""
        past = self.past.counts[action]
        least: Fraction = min(
            self.mean(action, plays, reward)
            + bonus(self.c_squared, self.first_clock, past + plays, REAL).lower
            for plays in (self.opening_plays, self.rounds)
        )
        return least - self.shortfall(action)

    def forces_too_many_plays(self, least_means: Sequence[Fraction], level: Fraction) -> bool:
        """Whether all indices below `level` would take more samples than any round has.

        The plays forced are concave in the clock, and the samples linear, so two rounds settle it.
        """
        per_log = REAL.enclose(0)
        for mean in least_means:
            if level <= mean:
                return True
            per_log += forced_plays(self.c_squared, level, mean)
        return all(
            (per_log * REAL.ln(clock)).low >= clock + self.samples_minus_clock
            for clock in (self.first_clock, self.last_clock)
        )

    def played_index_is_at_least(self, rewards: Sequence[Fraction], level: Fraction) -> bool:
        """Whether the index played in every constrained round is at least `level`."""
        means = [self.least_mean(action, reward) for action, reward in enumerate(rewards)]
        return self.forces_too_many_plays(means, level) or any(
            level <= self.least_index(action, reward) for action, reward in enumerate(rewards)
        )
