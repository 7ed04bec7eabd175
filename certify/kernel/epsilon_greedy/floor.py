"""Claim `bounds.floor` against ε-greedy: what the policy earns, but for the chance δ.

Each action has a sum. A rival's adds up its rewards less the level, and the target's adds up the
level less its rewards. When a rival is greedy, its own sum or the target's is not negative. Each
sum stays below a bound that falls in every such round, which caps the number of those rounds.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from math import floor

from certify.formulas.epsilon_greedy import (
    counted_rounds,
    deviation,
    drift,
    event_exponent,
    headroom,
    past_surplus,
)
from certify.formulas.exploring import explored
from certify.kernel.epsilon_greedy.settings import EpsilonGreedy
from certify.kernel.epsilon_greedy.values import SteeringWitness
from certify.kernel.game.drawn import PolicyTotals, negated, plain_totals, require_policy
from certify.kernel.game.values import Span
from certify.kernel.interval import REAL
from certify.kernel.require import require
from certify.kernel.security.policy import under_answers
from certify.model import limits
from certify.model.coverage import CoverageInstance
from certify.model.game import Matrix, Mixture
from certify.model.instance import Instance
from certify.model.numbers import common_denominator

_CLAIM = "bounds.floor_witness"


def under_policy(policy: Sequence[Mixture], *matrices: Matrix) -> Iterator[Matrix]:
    """For each matrix: row g has what each action pays while g is greedy."""
    used = [{row: weight for row, weight in enumerate(mix) if weight} for mix in policy]
    denominators = (weight.denominator for mix in used for weight in mix.values())
    common = common_denominator(denominators, limits.MATRIX_DIGITS // len(policy) ** 2)
    shares = [[(row, int(weight * common)) for row, weight in mix.items()] for mix in used]
    for payoffs in matrices:
        rows = list(zip(*payoffs.columns, strict=True))
        parts = (([share * u for u in rows[row]] for row, share in mix) for mix in shares)
        mixed = (map(sum, zip(*part, strict=True)) for part in parts)
        yield Matrix(tuple(zip(*mixed, strict=True)), common * payoffs.denominator)


def floor_risk(instance: Instance, greedy: EpsilonGreedy) -> Fraction:
    """δ. Where the noise states one too, the floor meets both."""
    return min(greedy.delta, instance.noise.delta) if instance.noise else greedy.delta


class SteeringCaps:
    """Caps the rounds in which rivals are greedy, on an event that the witness does not change."""

    def __init__(self, instance: Instance, greedy: EpsilonGreedy, witness: SteeringWitness) -> None:
        self.instance, self.epsilon, self.witness = instance, greedy.epsilon, witness
        delta = floor_risk(instance, greedy)
        self.exponent: Fraction = event_exponent(instance.game.n, delta, REAL).upper

    def _sign(self, action: int) -> int:
        return -1 if action == self.witness.target else 1

    def _drift(self, action: int, *ends: Fraction) -> Fraction:
        """The largest drift at any mean reward between two ends. It is convex in that reward."""
        level, rate, noisy = self.witness.level, self.witness.rates[action], self.instance.is_noisy
        sign = self._sign(action)
        step = max(sign * (reward - level) for reward in ((0, 1) if noisy else ends))
        require(rate > 0 and rate * step <= 1, _CLAIM, "has a rate that is out of range")
        return Fraction(max(drift(sign * (u - level), noisy * u * (1 - u), rate) for u in ends))

    def cap(self, action: int, low: Matrix, high: Matrix) -> int:
        """For a rival: the rounds in which it is greedy and its sum is not negative.

        For the target: the rounds in which any rival is greedy and the target's sum is not.
        """
        instance, rounds, past = self.instance, self.instance.rounds, self.instance.past
        drawn = Fraction(1, instance.game.n)
        others = instance.game.rivals(action)
        least = low.at(min(others, key=low.columns[action].__getitem__), action)
        most = high.at(max(others, key=high.columns[action].__getitem__), action)
        while_not = explored(self.epsilon, 0, drawn) * self._drift(action, least, most)
        own = low.at(action, action), high.at(action, action)
        while_greedy = explored(self.epsilon, 1, drawn) * self._drift(action, *own)
        if action == self.witness.target:
            rise, fall = max(while_greedy, 0), -while_not
        else:
            rise, fall = max(while_not, 0), -while_greedy
        start = past_surplus(past.counts[action], past.means[action], self.witness.level)
        rate = self.witness.rates[action]
        room = headroom(self._sign(action) * start, self.exponent, rate, rise, rounds)
        if rise + fall <= 0:
            return 0 if room < (rise + fall) * rounds else rounds
        counted: Fraction = counted_rounds(room, rise, fall)
        return max(0, min(rounds, floor(counted)))

    def least_total(self, caps: Sequence[int], payoffs: Matrix) -> Fraction:
        """Every round pays the target's mean, less what the capped rounds and the draws take."""
        rounds, target = self.instance.rounds, self.witness.target
        rows, unit = list(zip(*payoffs.columns, strict=True)), Fraction(1, payoffs.denominator)
        means = [
            unit * explored(self.epsilon, row[greedy], Fraction(sum(row), len(row)))
            for greedy, row in enumerate(rows)
        ]
        losses = [max(means[target] - mean, 0) for mean in means]
        lost = caps[target] * max(losses) + sum(c * d for c, d in zip(caps, losses, strict=True))
        spread = unit * max(max(row) - min(row) for row in rows)
        drawn = deviation(spread, rounds, self.exponent, REAL).upper
        return Fraction(rounds * means[target] - min(lost, rounds * max(losses)) - drawn)


def policy_totals(
    instance: Instance,
    greedy: EpsilonGreedy,
    policy: Sequence[Mixture],
    witness: SteeringWitness | None,
) -> PolicyTotals:
    under: Callable[..., Iterator[Matrix]] = under_policy
    if isinstance(instance, CoverageInstance) and witness:
        under = partial(under_answers, instance.game)
        require_policy(instance.two_rows(), policy)
    else:
        require_policy(instance, policy)
    if witness is None:
        return plain_totals(instance, policy)
    n = instance.game.n
    require(n > 1 and 0 <= witness.target < n, _CLAIM, "needs a target that has a rival")
    require(len(witness.rates) == n, _CLAIM, "needs a rate for each action")
    lower, upper = instance.lower, instance.upper
    payoffs, low, high = under(policy, lower.leader, lower.follower, upper.follower)
    steering = SteeringCaps(instance, greedy, witness)
    caps = [steering.cap(action, low, high) for action in range(n)]
    earned, most = steering.least_total(caps, payoffs), -steering.least_total(caps, negated(high))
    return PolicyTotals(earned, Span(steering.least_total(caps, low), most), "probability")
