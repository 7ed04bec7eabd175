"""Claim `lock_in` with noise or a range of c (Theorems B.1 and B.2, Proposition C.7).

The state at the switch is unknown. The witness boxes in each rival's plays during the honeypot,
and the lock-in must hold from every state in the box.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from certify.formulas.ucb import bonus, index, mean_after
from certify.kernel.interval import REAL, Interval
from certify.kernel.require import needed, require
from certify.kernel.ucb.admissible import switch_after
from certify.kernel.ucb.noise import noise_error
from certify.kernel.ucb.settings import clock_offset, ucb_of
from certify.kernel.ucb.state import require_stretches
from certify.kernel.ucb.values import Attack, LockIn
from certify.model import limits
from certify.model.instance import Instance


@dataclass(frozen=True)
class IndexExtreme:
    """The least, or the most, that an action's index can be in some set of states."""

    mean: Fraction
    count: int
    round: int
    error: Interval


def spans(start: int, lengths: Sequence[int]) -> Iterator[tuple[int, int]]:
    for length in lengths:
        yield start, start + length - 1
        start += length


class HoneypotPhase:
    """Plays are counted from round 1, so they include the opening and not the history."""

    def __init__(self, instance: Instance, attack: Attack) -> None:
        self.instance, self.past, self.target = instance, instance.past, attack.target
        self.rivals = instance.game.rivals(attack.target)
        self.bait = instance.game.follower.against(attack.honeypot)
        self.rho = instance.game.follower.expected(attack.exploit, attack.target)
        self.tau = switch_after(instance, attack)
        self.opening_plays = 1 if instance.opening else 0  # each action's plays in the opening
        self.rivals_opening_plays = self.opening_plays * len(self.rivals)

    def _mean(self, action: int, plays: int) -> Fraction:
        count, mean = self.past.counts[action], self.past.means[action]
        return Fraction(mean_after(count, mean, plays, self.bait[action]))

    def _least(self, action: int, fewest: int, most: int, round: int) -> IndexExtreme:
        past = self.past.counts[action]
        mean = min(self._mean(action, fewest), self._mean(action, most))
        return IndexExtreme(
            mean, past + most, round, noise_error(self.instance, past, fewest, most)
        )

    def _most(self, action: int, fewest: int, most: int, round: int) -> IndexExtreme:
        past = self.past.counts[action]
        mean = max(self._mean(action, fewest), self._mean(action, most))
        return IndexExtreme(
            mean, past + fewest, round, noise_error(self.instance, past, fewest, most)
        )

    def _is_above(self, least: IndexExtreme, most: IndexExtreme) -> bool:
        """The difference is linear in c, so the ends of the range settle it."""
        ahead, offset = least.mean - most.mean, clock_offset(self.instance)
        return all(
            (
                index(ahead, c_squared, least.round + offset, least.count, REAL)
                - bonus(c_squared, most.round + offset, most.count, REAL)
                - least.error
                - most.error
            ).low
            > 0
            for c_squared in set(ucb_of(self.instance).c_squared)
        )

    def stays_capped(self, rival: int, cap: int, all_caps: int, start: int, end: int) -> bool:
        """A rival at its cap is not played while the target has had start..end plays.

        Take the first round in which some cap breaks: until then the rivals' plays sum to at
        most `all_caps`. The target's bonus is least at its last count, in the earliest round.
        """
        rivals_at_least = self.rivals_opening_plays - self.opening_plays + cap
        end = min(end, self.tau - 1 - rivals_at_least)
        return end < start or self._is_above(
            self._least(self.target, start, end, end + rivals_at_least + 1),
            self._most(rival, cap, cap, min(self.tau, end + all_caps + 1)),
        )

    def is_forced(self, rival: int, plays: int, all_caps: int) -> bool:
        """With fewer plays, the rival would have led when the target had its last sure play."""
        before = self.tau - all_caps - 1
        return plays == self.opening_plays or (
            before >= self.opening_plays
            and all(  # the difference is monotone in the round
                self._is_above(
                    self._least(rival, self.opening_plays, plays - 1, round),
                    self._most(self.target, before, before, round),
                )
                for round in (before + self.rivals_opening_plays + 1, self.tau)
            )
        )

    def stays_locked(
        self, fewest: Sequence[int], most: Sequence[int], start: int, end: int
    ) -> bool:
        """The target leads after each of start..end rounds of the trap."""
        low, high = max(self.opening_plays, self.tau - sum(most)), self.tau - sum(fewest)
        past, round = self.past.counts[self.target], self.tau + end + 1
        mean = min(
            mean_after(past + baited, self._mean(self.target, baited), trapped, self.rho)
            for baited in (low, high)
            for trapped in (start, end)
        )
        error = noise_error(self.instance, past, low + start, high + end)
        target = IndexExtreme(mean, past + high + end, round, error)
        boxes = zip(self.rivals, fewest, most, strict=True)
        return all(self._is_above(target, self._most(*box, round)) for box in boxes)


def check_sure_lock_in(instance: Instance, attack: Attack, lock_in: LockIn) -> None:
    claim = "lock_in.exploration"
    box, honeypot = needed(lock_in.exploration, claim), HoneypotPhase(instance, attack)
    require(len(box.fewest) == len(box.most) == len(honeypot.rivals), claim, "misses a rival")
    require_stretches(box.stretches, attack.honeypot_rounds, instance.game.n, claim)
    fits = len(box.stretches) + len(lock_in.stretches) <= limits.BOX_STRETCHES
    require(fits, claim, "has more stretches than the limit")
    all_caps = sum(box.most)
    for rival, fewest, most in zip(honeypot.rivals, box.fewest, box.most, strict=True):
        require(
            honeypot.opening_plays <= fewest <= most <= honeypot.tau,
            claim,
            "is not a range of plays",
        )
        for start, end in spans(honeypot.opening_plays, box.stretches):
            holds = honeypot.stays_capped(rival, most, all_caps, start, end)
            require(holds, claim, f"action {rival + 1} may be played more often")
        holds = honeypot.is_forced(rival, fewest, all_caps)
        require(holds, claim, f"action {rival + 1} may be played less often")
    for start, end in spans(0, lock_in.stretches):
        holds = honeypot.stays_locked(box.fewest, box.most, start, end)
        require(holds, "lock_in.rounds", "the follower may escape earlier")
