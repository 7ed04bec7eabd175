"""Claims `bounds.ceiling` and `bounds.follower_at_least` against ε-greedy, on expected totals.

An action's surplus is the sum of its rewards less a level each. When an action is last played as
the greedy one, its mean is at least its rival's, so its surplus is not negative. Adding any
multiple of that surplus to a total can then only raise it, and the best row bounds each round.
"""

from collections.abc import Sequence
from fractions import Fraction

from certify.formulas.epsilon_greedy import (
    explored_value,
    free_rounds,
    greedy_value,
    noise_allowance,
    past_surplus,
    risk_exponent,
    rival_surplus,
    waived_surplus,
)
from certify.formulas.exploring import explored
from certify.kernel.epsilon_greedy.settings import EpsilonGreedy
from certify.kernel.epsilon_greedy.values import Hurdle
from certify.kernel.game.drawn import negated
from certify.kernel.game.values import Weighted
from certify.kernel.interval import REAL
from certify.kernel.require import require, weights_by_action
from certify.kernel.security.assignments import with_best_sum
from certify.model.coverage import CoverageGame
from certify.model.game import Game, Matrix
from certify.model.instance import Instance
from certify.model.numbers import as_integers


def _require_level_kept(instance: Instance, hurdle: Hurdle, claim: str) -> None:
    past, rival, plays, risk = instance.past, hurdle.rival, hurdle.plays, hurdle.risk
    require(rival in instance.game.rivals(hurdle.action), claim, "names no other action as rival")
    require(plays >= 0 and past.counts[rival] + plays > 0, claim, "counts on an unplayed rival")
    margin = instance.lower.follower.least(rival) - hurdle.level
    from_past = past_surplus(past.counts[rival], past.means[rival], hurdle.level)
    surplus = rival_surplus(from_past, plays, margin)
    require(min(margin, surplus) >= 0, claim, "has a level that the rival's mean may fall below")
    if instance.is_noisy:
        covered = risk > 0 and REAL.ln(1 / risk).upper <= risk_exponent(
            surplus, plays, margin, REAL
        )
    else:
        covered = risk >= 0
    require(covered, claim, "understates the risk that the rival's mean falls below the level")


def _waived(instance: Instance, epsilon: Fraction, hurdle: Hurdle, claim: str) -> Fraction:
    """How far below 0 the action's surplus can be, in expectation and leaving its noise aside."""
    _require_level_kept(instance, hurdle, claim)
    require(epsilon > 0 or hurdle.plays == 0, claim, "waits for plays that may never come")
    # Exploring alone plays the rival once in n/ε rounds, on average.
    wait = hurdle.plays and hurdle.plays * instance.game.n / epsilon
    action, past = hurdle.action, instance.past
    waived = waived_surplus(
        free_rounds(wait, instance.rounds, hurdle.risk),
        hurdle.level,
        instance.lower.follower.least(action),
        past_surplus(past.counts[action], past.means[action], hurdle.level),
        REAL,
    )
    return Fraction(waived)


def _best_rate(
    game: Game, epsilon: Fraction, payoffs: Matrix, rewards: Matrix, hurdles: Sequence[Hurdle]
) -> Fraction:
    """The most that a round's payoff and weighted surpluses sum to, over all rows and actions."""
    n = len(payoffs.columns)
    weights, weight_scale = as_integers(hurdle.weight for hurdle in hurdles)
    levels, level_scale = as_integers(hurdle.level for hurdle in hurdles)
    charges = {
        hurdle.action: (weight * payoffs.denominator, level * rewards.denominator)
        for hurdle, weight, level in zip(hurdles, weights, levels, strict=True)
    }
    scale = weight_scale * level_scale * rewards.denominator
    greedy, drawn = [], []
    for action in range(n):
        weight, level = charges.get(action, (0, 0))
        pairs = zip(payoffs.columns[action], rewards.columns[action], strict=True)
        cells = [(payoff * scale, weight, reward * level_scale, level) for payoff, reward in pairs]
        greedy.append([greedy_value(*cell) for cell in cells])
        drawn.append([explored_value(*cell, REAL) for cell in cells])
    if isinstance(game, CoverageGame):
        parts = with_best_sum(greedy, drawn, game.resources)
    else:
        rows = zip(zip(*greedy, strict=True), zip(*drawn, strict=True), strict=True)
        parts = ((max(first), sum(second)) for first, second in rows)
    best = max(explored(epsilon, first, Fraction(second, n)) for first, second in parts)
    return Fraction(best, scale * payoffs.denominator)


def _at_most(
    instance: Instance,
    greedy: EpsilonGreedy,
    payoffs: Matrix,
    rewards: Matrix,
    hurdles: Sequence[Hurdle],
    claim: str,
) -> Fraction:
    weights = weights_by_action(
        (Weighted(hurdle.action, hurdle.weight) for hurdle in hurdles), instance.game.n, claim
    )
    total = instance.rounds * _best_rate(instance.game, greedy.epsilon, payoffs, rewards, hurdles)
    total += sum(h.weight * _waived(instance, greedy.epsilon, h, claim) for h in hurdles)
    if instance.is_noisy:
        squares = sum(weight * weight for weight in weights.values())
        total += noise_allowance(instance.rounds, squares, REAL).upper
    return total


def ceiling(instance: Instance, greedy: EpsilonGreedy, hurdles: Sequence[Hurdle]) -> Fraction:
    upper, claim = instance.upper, "bounds.ceiling_witness"
    return _at_most(instance, greedy, upper.leader, upper.follower, hurdles, claim)


def guarantee(instance: Instance, greedy: EpsilonGreedy, hurdles: Sequence[Hurdle]) -> Fraction:
    """The ceiling on the negated reward. With weights up to 1, lower rewards only raise it."""
    rewards, claim = instance.lower.follower, "bounds.guarantee_witness"
    require(all(hurdle.weight <= 1 for hurdle in hurdles), claim, "has a weight above 1")
    return -_at_most(instance, greedy, negated(rewards), rewards, hurdles, claim)
