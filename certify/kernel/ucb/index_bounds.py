"""What holds of UCB's indices whatever the leader does, as rationals rounded the safe way.

A round is *constrained* if it comes after the opening, in which each action is played once, and
after a warm-up that the witness chooses to write off. In a constrained round, an action with N
samples whose true mean is μ has an index between

    μ − shortfall + √(c_squared·ln clock / N)    and    μ + width/√N

for every c in the follower's range. With noise, that holds on the event of noise.py.
"""

from collections.abc import Sequence
from fractions import Fraction

from certify.formulas.bounds import Pairs, forced_plays, least_index, samples_missing
from certify.formulas.ucb import bonus, index_excess, mean_after
from certify.kernel.interval import REAL
from certify.kernel.require import require
from certify.kernel.ucb.settings import clock_offset, ucb_of
from certify.model.instance import Instance


class IndexBounds:
    """Plays are counted from round 1. An action's samples are its plays and those of its past."""

    def __init__(self, instance: Instance, warm_up: int) -> None:
        rounds, opening = instance.rounds, instance.opening
        require(0 <= warm_up < rounds - opening, "bounds", "the warm-up does not fit the horizon")
        self.instance, self.rounds, self.past = instance, rounds, instance.past
        self.opening_plays = 1 if opening else 0  # of each action
        self.free_plays = self.opening_plays + warm_up  # its most in unconstrained rounds
        self.clock_offset = clock_offset(instance)
        self.first_clock = opening + warm_up + 1 + self.clock_offset  # of a constrained round
        self.last_clock = rounds + self.clock_offset
        # All the samples that the follower holds in a round, less that round's clock.
        self.samples_minus_clock = sum(self.past.counts) - 1 - self.clock_offset

        self.c_squared, most_c_squared = ucb_of(instance).c_squared
        self.width: Fraction = bonus(most_c_squared, self.last_clock, 1, REAL).upper
        self._shortfalls = [Fraction(0)] * instance.game.n
        if instance.is_noisy:
            from certify.kernel.ucb.noise import noisy_index_bounds

            noisy = noisy_index_bounds(instance, self.first_clock, self.last_clock)
            self.c_squared, self.width, self._shortfalls = noisy

    def shortfall(self, action: int) -> Fraction:
        """How far below its true mean an index can be, where noise outweighs the bonus."""
        return self._shortfalls[action]

    def least_mean(self, action: int, reward: Fraction) -> Fraction:
        """A floor on the index without its bonus, if every play pays at least `reward`."""
        return self._least(action, reward, [(self.opening_plays, 0), (self.rounds, 0)])

    def least_index(self, action: int, reward: Fraction) -> Fraction:
        """A floor on the index. It is concave or rising in 1/√N, so it is least at an end."""
        past = self.past.counts[action]
        ends = [
            (plays, bonus(self.c_squared, self.first_clock, past + plays, REAL).lower)
            for plays in (self.opening_plays, self.rounds)
        ]
        return self._least(action, reward, ends)

    def _least(self, action: int, reward: Fraction, ends: Pairs) -> Fraction:
        count, mean = self.past.counts[action], self.past.means[action]
        return Fraction(least_index(count, mean, reward, ends, self.shortfall(action), REAL))

    def index_is_below(self, action: int, plays: int, reward: Fraction, level: Fraction) -> bool:
        """Whether, after exactly these plays at this reward, the index never reaches `level`."""
        past, most_c_squared = self.past.counts[action], ucb_of(self.instance).c_squared[1]
        mean = mean_after(past, self.past.means[action], plays, reward)
        excess = index_excess(mean, level, most_c_squared, self.last_clock, past + plays, REAL)
        if self.instance.is_noisy:
            from certify.kernel.ucb.noise import noise_in_mean

            excess += noise_in_mean(self.instance, plays, past + plays)
        return bool(excess.high < 0)

    def forces_too_many_plays(self, least_means: Sequence[Fraction], level: Fraction) -> bool:
        """Whether all indices below `level` would take more samples than any round has.

        The samples forced are concave in the clock and those held are linear in it, so the first
        and the last constrained round settle all the others.
        """
        per_log = REAL.enclose(0)  # the samples forced, over ln(clock)
        for mean in least_means:
            if level <= mean:
                return True
            per_log += forced_plays(self.c_squared, level, mean)
        return all(
            samples_missing(per_log, clock, self.samples_minus_clock, REAL).low >= 0
            for clock in (self.first_clock, self.last_clock)
        )

    def played_index_is_at_least(self, rewards: Sequence[Fraction], level: Fraction) -> bool:
        """Whether it is in every constrained round, if each action pays at least its reward."""
        means = [self.least_mean(action, reward) for action, reward in enumerate(rewards)]
        return self.forces_too_many_plays(means, level) or any(
            level <= self.least_index(action, reward) for action, reward in enumerate(rewards)
        )
