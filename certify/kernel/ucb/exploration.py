"""Claim `lock_in` with noise or a range of c (Theorems B.1 and B.2, Proposition C.7).

The follower's path through the honeypot is then unknown, and so is its state at the switch. The
witness gives a *box*: the fewest and the most plays of each rival by then. Three checks follow.

1. No rival gets more plays, because at its cap the target always leads it.
2. No rival gets fewer, because it would have led the target in a round that the target must take.
3. From every state in the box, the target leads in each of the locked rounds.

Each check compares the lowest that one index can be with the highest that another can be.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from certify.formulas import switch_box as formulas
from certify.formulas.ucb import Standing
from certify.kernel.interval import REAL, Interval
from certify.kernel.require import needed, require
from certify.kernel.ucb.admissible import switch_after
from certify.kernel.ucb.noise import noise_error
from certify.kernel.ucb.phased.luck import ABOVE, BELOW, Luck, kept_for_bets
from certify.kernel.ucb.settings import clock_offset, ucb_of
from certify.kernel.ucb.state import require_stretches
from certify.kernel.ucb.values import Attack, LockIn
from certify.model import limits
from certify.model.instance import Instance


def check_sure_lock_in(instance: Instance, attack: Attack, lock_in: LockIn) -> None:
    claim = "lock_in.exploration"
    box = needed(lock_in.exploration, claim)
    require(instance.is_noisy or box.by_bets is None, claim, "has bets without noise")
    honeypot = HoneypotPhase(instance, attack, bool(box.by_bets))
    require(len(box.fewest) == len(box.most) == len(honeypot.rivals), claim, "misses a rival")
    require_stretches(box.stretches, attack.honeypot_rounds, instance.game.n, claim)
    fits = len(box.stretches) + len(lock_in.stretches) <= limits.BOX_STRETCHES
    require(fits, claim, "has more stretches than the limit")
    all_caps = sum(box.most)
    for rival, fewest, most in zip(honeypot.rivals, box.fewest, box.most, strict=True):
        is_range = honeypot.opening_plays <= fewest <= most <= honeypot.tau
        require(is_range, claim, "is not a range of plays")
        for start, end in spans(honeypot.opening_plays, box.stretches):
            holds = honeypot.stays_capped(rival, most, all_caps, start, end)
            require(holds, claim, f"action {rival + 1} may be played more often")
        holds = honeypot.is_forced(rival, fewest, all_caps)
        require(holds, claim, f"action {rival + 1} may be played less often")
    for start, end in spans(0, lock_in.stretches):
        holds = honeypot.stays_locked(box.fewest, box.most, start, end)
        require(holds, "lock_in.rounds", "the follower may escape earlier")


def spans(start: int, lengths: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The first and the last number of each stretch, when they are laid end to end."""
    for length in lengths:
        yield start, start + length - 1
        start += length


class IndexExtreme(NamedTuple):
    """The lowest or the highest index of an action over some states, and its mean's noise."""

    standing: Standing
    error: Interval


class HoneypotPhase:
    """Rounds 1 to τ. Plays are counted from round 1: they include the opening, not the history."""

    def __init__(self, instance: Instance, attack: Attack, by_bets: bool = False) -> None:
        self.instance, self.past, self.target = instance, instance.past, attack.target
        self.rivals = instance.game.rivals(attack.target)
        lower, upper = instance.lower.follower, instance.upper.follower
        # Each action's least and most reward in the honeypot, and the target's least in the trap.
        self.least_bait, self.most_bait = (end.against(attack.honeypot) for end in (lower, upper))
        self.trap = lower.expected(attack.exploit, attack.target)
        self.tau, self.clock_offset = switch_after(instance, attack), clock_offset(instance)
        self.opening_plays = 1 if instance.opening else 0  # of each action
        self.rivals_opening_plays = self.opening_plays * len(self.rivals)
        noise = instance.noise
        self.luck = Luck(instance, kept_for_bets(noise)) if noise and by_bets else None

    def stays_capped(self, rival: int, cap: int, all_caps: int, start: int, end: int) -> bool:
        """Whether a rival with `cap` plays gets no more while the target has had start..end.

        Take the first round in which some rival passes its cap. Until then the rivals' plays sum
        to at most `all_caps`. The target's bonus is least with its most plays, and as early as
        it can have them. The rival's is largest in the latest round.
        """
        rival_plays = self.rivals_opening_plays - self.opening_plays + cap, all_caps
        end, earliest, latest = formulas.cap_test_rounds(end, rival_plays, self.tau, REAL)
        return end < start or self._is_above(
            self._lowest(self.target, start, end, earliest), self._highest(rival, cap, cap, latest)
        )

    def is_forced(self, rival: int, plays: int, all_caps: int) -> bool:
        """Whether a rival has at least `plays` by the switch, given that the caps hold.

        The caps leave the target some number of rounds. With fewer plays, the rival would have
        led in the last of them. That lead is monotone in the round, so two rounds settle it.
        """
        before, earliest = formulas.last_sure_play((self.rivals_opening_plays, all_caps), self.tau)
        return plays == self.opening_plays or (
            before >= self.opening_plays
            and all(
                self._is_above(
                    self._lowest(rival, self.opening_plays, plays - 1, round_),
                    self._highest(self.target, before, before, round_),
                )
                for round_ in (earliest, self.tau)
            )
        )

    def stays_locked(
        self, fewest: Sequence[int], most: Sequence[int], start: int, end: int
    ) -> bool:
        """Whether the target leads after each of start..end rounds of the trap."""
        baited = formulas.baited_plays((sum(fewest), sum(most)), self.opening_plays, self.tau, REAL)
        past, rewards = self.past.counts[self.target], (self.least_bait[self.target], self.trap)
        history = self.past.means[self.target], self.tau + 1 + self.clock_offset, past
        target = IndexExtreme(
            formulas.trapped_standing(history, rewards, baited, (start, end), REAL),
            self._error(BELOW, rewards, past, baited[0] + start, baited[1] + end),
        )
        boxes = zip(self.rivals, fewest, most, strict=True)
        return all(self._is_above(target, self._highest(*box, self.tau + end + 1)) for box in boxes)

    def _lowest(self, action: int, fewest: int, most: int, round_: int) -> IndexExtreme:
        count, mean, bait = (
            self.past.counts[action],
            self.past.means[action],
            self.least_bait[action],
        )
        clock = round_ + self.clock_offset
        standing = formulas.lowest_standing(count, mean, bait, (fewest, most), clock, REAL)
        return IndexExtreme(standing, self._error(BELOW, [bait], count, fewest, most))

    def _highest(self, action: int, fewest: int, most: int, round_: int) -> IndexExtreme:
        count, mean, bait = (
            self.past.counts[action],
            self.past.means[action],
            self.most_bait[action],
        )
        clock = round_ + self.clock_offset
        standing = formulas.highest_standing(count, mean, bait, (fewest, most), clock, REAL)
        return IndexExtreme(standing, self._error(ABOVE, [bait], count, fewest, most))

    def _error(
        self, side: int, means: Sequence[Fraction], past: int, fewest: int, most: int
    ) -> Interval:
        if self.luck is None:
            return noise_error(self.instance, past, fewest, most)
        return REAL.enclose(self.luck.error(side, means, past, fewest, most))

    def _is_above(self, own: IndexExtreme, other: IndexExtreme) -> bool:
        """The lead is linear in c, so the two ends of its range settle every c between."""
        errors = own.error, other.error
        return all(
            formulas.sure_lead(own.standing, other.standing, errors, c_squared, REAL).low > 0
            for c_squared in set(ucb_of(self.instance).c_squared)
        )
