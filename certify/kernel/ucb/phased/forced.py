"""The plays that must pass before every index is down at a level, whatever the leader does.

UCB plays the largest index. So in a round in which it plays an index of at most b, every action
has had enough plays to bring its own index down to b. If those are more than the rounds so far,
there is no such round.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil

from certify.formulas.luck import index_surplus, line_total
from certify.formulas.ucb import bonus
from certify.kernel.interval import REAL, Interval
from certify.kernel.require import require
from certify.kernel.ucb.phased.luck import Line, Luck, constant_line
from certify.kernel.ucb.settings import clock_offset, ucb_of
from certify.model import limits
from certify.model.instance import Instance

# Any number of steps is sound. A level needs many, as it is chosen to be only just true.
_LEVEL_STEPS, _CELL_STEPS = 40, 4


class Indices:
    """UCB's indices, with a line in place of each action's new rewards.

    An index is its mean plus width/√samples. The samples are the past's and the plays from round 1.
    """

    def __init__(self, instance: Instance, luck: Luck) -> None:
        self.instance, self.luck, self.rounds = instance, luck, instance.rounds
        self.past, self.clock_offset = instance.past, clock_offset(instance)
        self.opening_plays = 1 if instance.opening else 0  # of each action
        self.c_squared = ucb_of(instance).c_squared

    def least_width(self, round_: int) -> Fraction:
        """The least that c·√(ln clock) is from this round on, over the range of c."""
        return Fraction(bonus(self.c_squared[0], round_ + self.clock_offset, 1, REAL).low)

    def most_width(self, round_: int) -> Fraction:
        """The most that it is up to this round."""
        return Fraction(bonus(self.c_squared[1], round_ + self.clock_offset, 1, REAL).high)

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
        if self.surplus(action, line, mean, level, width, start).low <= 0:
            return start
        # Guess the crossing from a quadratic in √samples. The check below is what counts.
        past, last = self.past.counts[action], max(self.rounds, start)
        fall = level - line.per_mean * mean - line.per_play
        if fall > 0:
            height = self.past_total(action) + line_total(line, mean, -past)
            root = (REAL.sqrt(width * width + 4 * fall * height) + width) / (2 * fall)
            last = max(start, min(last, ceil((root * root).low) - past - 1))
        is_above = self.surplus(action, line, mean, level, width, last).low > 0
        return (last if is_above else start) + 1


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
        for _ in range(indices.luck.bets + limits.DEADLINES + 1):  # each step ends one line
            line = indices.luck.least_from(action, mean, plays)
            further = indices.above_until(action, line, mean, level, width, plays)
            if further == plays or further > indices.rounds:
                return further
            plays = further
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


def played_index_exceeds(
    indices: Indices, means: Sequence[Fraction], level: Fraction, first_round: int, last_round: int
) -> bool:
    """Whether it does in each of these rounds, if each action always pays at least its mean."""
    return not ForcedPlays(indices, means, first_round).lower_to(level, last_round, _LEVEL_STEPS)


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
    holds = played_index_exceeds(indices, means, starts[0], first_round, indices.rounds)
    require(holds, claim, "the level is too high")
    forced = ForcedPlays(indices, means, first_round)
    for place in reversed(range(len(starts))):
        yield place, forced
        if not place or not forced.lower_to(starts[place], indices.rounds, _CELL_STEPS):
            break
