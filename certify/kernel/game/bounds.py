"""Claim `bounds`, as far as it is the same for every follower."""

from dataclasses import dataclass
from fractions import Fraction

from certify.kernel.game.values import BoundsVerdict, Span, Sse
from certify.kernel.require import needed, require, require_equal, shown
from certify.kernel.values import Certificate
from certify.model.instance import Instance


@dataclass(frozen=True)
class ProvedTotals:
    """What a follower's own checks get from the witnesses. A certificate may state less."""

    floor: Fraction
    ceiling: Fraction
    follower_at_least: Fraction
    follower_under_policy: Span


def bounds_verdict(floor: Fraction, ceiling: Fraction, honest: Fraction) -> BoundsVerdict:
    return "exploitable" if floor > honest else "no_gain" if ceiling <= honest else "open"


def follower_under_commitment(instance: Instance, sse: Sse) -> Fraction:
    """What a follower earns that best-responds to the commitment in every round."""
    return instance.rounds * instance.game.follower.expected(sse.mix, sse.response)


def require_within(certificate: Certificate, proved: ProvedTotals) -> str:
    """Refuses bounds that say more than was proved, and words those that do not."""
    instance, sse = certificate.instance, needed(certificate.sse, "sse")
    bounds = needed(certificate.bounds, "bounds")
    require(
        bounds.floor <= proved.floor, "bounds.floor", "the policy is not shown to earn that much"
    )
    stated, true = bounds.follower_under_policy, proved.follower_under_policy
    holds = stated.at_least <= true.at_least and true.at_most <= stated.at_most
    require(holds, "bounds.follower_under_policy", "is not shown to hold the follower's total")
    require(bounds.ceiling >= proved.ceiling, "bounds.ceiling", "a leader may earn more")
    holds = bounds.follower_at_least <= proved.follower_at_least
    require(holds, "bounds.follower_at_least", "it may earn less")

    committed = follower_under_commitment(instance, sse)
    require_equal(bounds.follower_under_commitment, committed, "bounds.follower_under_commitment")
    verdict = bounds_verdict(bounds.floor, bounds.ceiling, instance.rounds * sse.value)
    require_equal(bounds.verdict, verdict, "bounds.verdict")
    return (
        f"the policy earns at least {shown(bounds.floor)}, no leader more than "
        f"{shown(bounds.ceiling)}, and the follower at least {shown(bounds.follower_at_least)}"
        + ", all in mean payoffs"
        * instance.is_noisy
    )
