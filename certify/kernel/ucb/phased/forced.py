"""The plays that must pass before every index is down at a level, whatever the leader does.

UCB plays the largest index. So in a round in which it plays an index of at most b, every action
has had enough plays to bring its own index down to b. If those are more than the rounds so far,
there is no such round.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import isqrt, prod

from certify.formulas.luck import index_surplus, line_total
from certify.formulas.ucb import bonus
from certify.kernel.interval import REAL, Interval
from certify.kernel.require import require
from certify.kernel.ucb.phased.luck import Line, Luck, constant_line
from certify.kernel.ucb.settings import clock_offset, ucb_of
from certify.model.instance import Instance

# Any number of steps is sound. A level needs many, as it is chosen to be only just true.
_LEVEL_STEPS, _CELL_STEPS = 40, 4
_ROOT_STEPS = 2**128  # in 1, of a square root


class Indices:
    """UCB's indices, with a line in place of each action's new rewards.

    An index is its mean plus width/√samples. The samples are the past's and the plays from round 1.
    """

    def __init__(self, instance: Instance, luck: Luck) -> None:
        self.instance, self.luck, self.rounds = instance, luck, instance.rounds
        self.past, self.clock_offset = instance.past, clock_offset(instance)
        self.opening_plays = 1 if instance.opening else 0  # of each action
        self.c_squared = ucb_of(instance).c_squared
        self.most_width, self.exceeds = cache(self._most_width), cache(self._exceeds)

    def least_width(self, round_: int) -> Fraction:
        """The least that c·√(ln clock) is from this round on, over the range of c."""
        return Fraction(bonus(self.c_squared[0], round_ + self.clock_offset, 1, REAL).low)

    def _most_width(self, round_: int) -> Fraction:
        """The most that it is up to this round."""
        return Fraction(bonus(self.c_squared[1], round_ + self.clock_offset, 1, REAL).high)

    def _exceeds(
        self, means: tuple[Fraction, ...], level: Fraction, first_round: int, last_round: int
    ) -> bool:
        """Whether the played index exceeds the level in each of these rounds, if each action
        always pays at least its mean."""
        return not ForcedPlays(self, means, first_round).lower_to(level, last_round, _LEVEL_STEPS)

    def past_total(self, action: int) -> Fraction:
        return self.past.counts[action] * self.past.means[action]

    def surplus(
        self, action: int, line: Line, mean: Fraction, level: Fraction, width: Fraction, plays: int
    ) -> Interval:
        """Its sign is that of the index less the level, and it is concave in the plays."""
        count = self.past.counts[action] + plays
        total = self.past_total(action) + line_total(line, mean, plays)
        surplus: Interval = index_surplus(total, count, level, width, REAL.sqrt(count))
        return surplus

    def above_until(
        self, action: int, line: Line, mean: Fraction, level: Fraction, width: Fraction, start: int
    ) -> int:
        """A count of plays. From `start` to just before it, the index is above the level."""
        # Per sample, the line is `slope`; with no samples it would be `height`.
        past, slope = self.past.counts[action], line.per_mean * mean + line.per_play
        height = line.constant + past * (self.past.means[action] - slope) if past else line.constant
        # This is the check's inner loop, so it takes a unit in which all three are whole.
        terms = height, level - slope, width
        unit = prod(term.denominator for term in terms)
        total, fall, wide = (term.numerator * (unit // term.denominator) for term in terms)
        total, fall = total * _ROOT_STEPS, fall * _ROOT_STEPS

        def is_above(plays: int) -> bool:
            root = isqrt((past + plays) * _ROOT_STEPS**2)  # rounded down
            return bool(index_surplus(total, past + plays, fall, wide, root) > 0)

        if not is_above(start):
            return start
        last = max(self.rounds, start)
        if fall > 0:  # guess the crossing from a quadratic in √samples; the check is what counts
            twice = wide * _ROOT_STEPS + isqrt((wide * _ROOT_STEPS) ** 2 + 4 * fall * total)
            last = max(start, min(last, (twice**2 - 1) // (2 * fall) ** 2 - past))
        return (last if is_above(last) else start) + 1


class ForcedPlays:
    """The rounds from `first_round` on, if each action always pays at least its entry of `means`.

    After `lower_to(b)`, no round before `round` has every index at most b, and in one that has,
    each action has had at least its entry of `plays`. Both stay true as b falls, so a later call
    with a lower b goes on from there.
    """

    def __init__(self, indices: Indices, means: Sequence[Fraction], first_round: int) -> None:
        self.indices, self.means, self.round = indices, means, first_round
        self.plays = [indices.opening_plays] * len(means)

    def _needed(self, action: int, level: Fraction, width: Fraction) -> int:
        indices, mean, plays = self.indices, self.means[action], self.plays[action]
        if plays == 0:  # no noise has entered yet
            if indices.surplus(action, constant_line(0), mean, level, width, 0).low <= 0:
                return 0
            plays = 1
        ended = None  # each line carries the plays to where it ends, and there may be a better one
        while plays <= indices.rounds:
            if (line := indices.luck.least_from(action, mean, plays)) == ended:
                break
            plays, ended = indices.above_until(action, line, mean, level, width, plays), line
        return plays

    def lower_to(self, level: Fraction, last_round: int, steps: int) -> bool:
        """Whether some round up to `last_round` may still have every index at most `level`.

        More plays mean a later round, whose wider bonus forces more plays, and so on.
        """
        for _ in range(steps):
            if self.round > last_round:
                break
            width = self.indices.least_width(self.round)
            self.plays = [self._needed(action, level, width) for action in range(len(self.plays))]
            if sum(self.plays) < self.round:
                break
            self.round = sum(self.plays) + 1
        return self.round <= last_round


def forced_in_cells(
    indices: Indices,
    means: Sequence[Fraction],
    starts: Sequence[Fraction],
    first_round: int,
    claim: str,
) -> Iterator[tuple[int, ForcedPlays]]:
    """The place of each cell that can hold z, from the highest down, and what z there forces.

    z is the least index played from `first_round` on. A cell ends where the next one starts.
    """
    holds = indices.exceeds(tuple(means), starts[0], first_round, indices.rounds)
    require(holds, claim, "the level is too high")
    forced = ForcedPlays(indices, means, first_round)
    for place in reversed(range(len(starts))):
        yield place, forced
        if place and not forced.lower_to(starts[place], indices.rounds, _CELL_STEPS):
            break
