"""Claim `sse` for a box: bounds on V, and on the follower's reward under commitment.

In each game, the best commitment is answered by some action, its face. On that face the action
leads its rivals, and the leader earns at least V's lower bound. Adding a multiple of each fact to
a payoff can only raise it, and no mixture beats the best row of that sum.
"""

from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction

from certify.formulas.ranges import face_row, widest_lead
from certify.kernel.box.commitment import value_at_least
from certify.kernel.box.values import BoxCertificate, FaceMultipliers
from certify.kernel.game.duality import Blend, excess
from certify.kernel.game.values import Span
from certify.kernel.require import needed, require, require_mixture, shown, weights_by_action
from certify.model.box import Box
from certify.model.game import Matrix
from certify.model.numbers import as_integers


def negated(payoffs: Matrix) -> Matrix:
    columns = tuple(tuple(-payoff for payoff in column) for column in payoffs.columns)
    return Matrix(columns, payoffs.denominator)


def face_bound(
    box: Box, payoffs: Matrix, face: int, prices: FaceMultipliers, least_value: Fraction
) -> Fraction:
    """The most of `payoffs` under a best commitment that `face` answers, in any game."""
    weights = weights_by_action(prices.rivals, box.lower.n, "sse")
    require(prices.earning >= 0, "sse", "has a negative multiplier")
    rivals, high, leader = Blend(box.lower.follower, weights), box.upper.follower, box.upper.leader
    earned = excess(leader.columns[face], leader.denominator, least_value)
    (unit, weight, rival_unit, price), common = as_integers(
        (
            Fraction(1, payoffs.denominator),
            sum(weights.values(), Fraction(0)) / high.denominator,
            Fraction(1, rivals.denominator),
            prices.earning / earned.denominator,
        )
    )
    rows = zip(payoffs.columns[face], high.columns[face], rivals.rows, earned.rows, strict=True)
    best = max(
        face_row(unit * payoff, widest_lead(weight, own, rival_unit * blend), price, surplus)
        for payoff, own, blend, surplus in rows
    )
    return Fraction(best, common)


def most_over_faces(
    box: Box, payoffs: Matrix, witness: Sequence[FaceMultipliers], least_value: Fraction
) -> Fraction:
    require(len(witness) == box.lower.n, "sse", "a witness needs an entry for each action")
    return max(face_bound(box, payoffs, *each, least_value) for each in enumerate(witness))


def check_sse_range(certificate: BoxCertificate) -> str:
    box, sse = needed(certificate.instance.box, "box"), needed(certificate.sse_range, "sse")
    require_mixture(sse.mix, box.lower.m, "sse.mix")
    holds = sse.at_least <= value_at_least(box, sse.mix)
    require(holds, "sse.at_least", "the mixture may earn less")
    rewards, losses = box.upper.follower, negated(box.lower.follower)
    for claim, stated, payoffs, witness in (
        ("at_most", sse.at_most, box.upper.leader, sse.at_most_witness),
        ("follower.at_most", sse.follower.at_most, rewards, sse.follower_at_most_witness),
        ("follower.at_least", -sse.follower.at_least, losses, sse.follower_at_least_witness),
    ):
        holds = most_over_faces(box, payoffs, witness, sse.at_least) <= stated
        require(holds, f"sse.{claim}", "is not shown to hold in every game")
    return range_words(*certificate.commitment)


def range_words(value: Span, follower: Span) -> str:
    return (
        f"{shown(value.at_least, ROUND_FLOOR)} ≤ V ≤ {shown(value.at_most, ROUND_CEILING)} in "
        f"every game of the ranges, where commitment pays the follower from "
        f"{shown(follower.at_least, ROUND_FLOOR)} to "
        f"{shown(follower.at_most, ROUND_CEILING)}"
    )
