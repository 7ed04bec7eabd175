"""Claim `robust`, and the lower bound on V: what one mixture earns in every game of a box."""

from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction

from certify.formulas.ranges import widest_lead
from certify.kernel.box.values import BoxCertificate
from certify.kernel.game.sse import require_no_face_beats
from certify.kernel.require import needed, require, require_equal, require_mixture, shown
from certify.model.box import Box
from certify.model.game import Mixture


def _answers(box: Box, mix: Mixture) -> tuple[list[Fraction], list[Fraction], list[int]]:
    """For each action the leader's least payoff and the widest lead; and the safest actions.

    A safest action pays the follower most at the low ends, and leads are measured from it.
    """
    lows = box.lower.follower.against(mix)
    safest = max(lows)
    leads = [widest_lead(1, high, safest) for high in box.upper.follower.against(mix)]
    return box.lower.leader.against(mix), leads, [k for k, low in enumerate(lows) if low == safest]


def guarantee(box: Box, mix: Mixture) -> Fraction:
    """The least that the mixture earns in any game, if ties go against the leader."""
    payoffs, leads, _ = _answers(box, mix)
    return min(payoff for payoff, lead in zip(payoffs, leads, strict=True) if lead >= 0)


def value_at_least(box: Box, mix: Mixture) -> Fraction:
    """The same if ties favour the leader, as they do in V.

    Either a safest action is a best response, and then the leader may have it, or every best
    response beats it outright.
    """
    payoffs, leads, safest = _answers(box, mix)
    ahead = (payoff for payoff, lead in zip(payoffs, leads, strict=True) if lead > 0)
    return min([max(payoffs[action] for action in safest), *ahead])


def check_robust(certificate: BoxCertificate) -> str:
    box, robust = needed(certificate.instance.box, "box"), needed(certificate.robust, "robust")
    for name, mix, value in (
        ("robust.", robust.mix, robust.value),
        ("robust.plain_", robust.plain_mix, robust.plain_value),
    ):
        require_mixture(mix, box.lower.m, f"{name}mix")
        require_equal(value, guarantee(box, mix), f"{name}value")
    # A guarantee holds in every game of the box, so it is at most any one game's V.
    lowered = set(robust.lowered)
    require(lowered <= set(range(box.lower.n)), "robust.lowered", "names no action")
    require_no_face_beats(
        box.corner(lowered), robust.witnesses, robust.at_most, "robust", "at_most"
    )
    return robust_words(robust.value, robust.plain_value, robust.at_most)


def robust_words(value: Fraction, plain_value: Fraction, at_most: Fraction) -> str:
    return (
        f"against any best response in any game of the ranges, `mix` earns at least "
        f"{shown(value, ROUND_FLOOR)} and `plain_mix` at least "
        f"{shown(plain_value, ROUND_FLOOR)}; no mixture is sure of more than "
        f"{shown(at_most, ROUND_CEILING)}"
    )
