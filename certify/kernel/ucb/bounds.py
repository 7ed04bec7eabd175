"""Claim `bounds`: what any leader can get, and what that costs the follower."""

from fractions import Fraction

from certify.kernel.game.values import BoundsVerdict, Sse
from certify.kernel.require import conditions, needed, needed_as, require, require_equal, shown
from certify.kernel.ucb.ceiling import ceiling_total
from certify.kernel.ucb.floor import policy_totals
from certify.kernel.ucb.guarantee import guaranteed_total
from certify.kernel.ucb.limit import check_limit
from certify.kernel.ucb.values import UcbBounds
from certify.kernel.values import Certificate
from certify.model.instance import Instance


def bounds_verdict(floor: Fraction, ceiling: Fraction, honest: Fraction) -> BoundsVerdict:
    return "exploitable" if floor > honest else "no_gain" if ceiling <= honest else "open"


def follower_under_commitment(instance: Instance, sse: Sse) -> Fraction:
    """What a follower earns that best-responds to the commitment in every round."""
    return instance.rounds * instance.game.follower.expected(sse.mix, sse.response)


def check_bounds(certificate: Certificate) -> str:
    instance, sse = certificate.instance, needed(certificate.sse, "sse")
    bounds = needed_as(UcbBounds, certificate.bounds, "bounds")
    floor, steered = policy_totals(instance, bounds.policy, bounds.floor_witness)
    require(bounds.floor <= floor, "bounds.floor", "the policy is not shown to earn that much")
    span = bounds.follower_under_policy
    holds = span.at_least <= steered.at_least and steered.at_most <= span.at_most
    require(holds, "bounds.follower_under_policy", "is not shown to hold the follower's total")

    witness = bounds.ceiling_witness
    ceiling = ceiling_total(instance, witness)
    require(bounds.ceiling >= ceiling, "bounds.ceiling", "a leader may earn more")
    guarantee = guaranteed_total(instance, witness.warm_up, witness.cells[0].start)
    require(bounds.follower_at_least <= guarantee, "bounds.follower_at_least", "it may earn less")

    check_limit(instance.game, bounds.limit, bounds.limit_witness)
    committed = follower_under_commitment(instance, sse)
    require_equal(bounds.follower_under_commitment, committed, "bounds.follower_under_commitment")
    verdict = bounds_verdict(bounds.floor, bounds.ceiling, instance.rounds * sse.value)
    require_equal(bounds.verdict, verdict, "bounds.verdict")
    return (
        f"{verdict}; W = {shown(bounds.limit)}; the policy earns at least {shown(bounds.floor)}, "
        f"no leader more than {shown(bounds.ceiling)}, and the follower at least "
        f"{shown(bounds.follower_at_least)}{', all in mean payoffs' * instance.is_noisy}"
        f"{conditions(instance)}"
    )
