"""Claim `bounds`, as far as it is the same for every follower."""

from dataclasses import astuple, dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction

from certify.kernel.game.values import Bases, Basis, BoundsVerdict, Span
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
    basis: Bases | None = None  # by default, certain unless the rewards are noisy
    blind_floor: Fraction | None = None  # of the mixture that the certificate states


def bases(instance: Instance, given: Bases | None) -> Bases:
    """Nothing is certain where the true game may lie outside its ranges."""
    plain: Basis = "probability" if instance.is_noisy else "certain"
    sure: Basis = "probability" if instance.box and instance.box.delta else "certain"
    each = astuple(given) if given else (plain,) * 3
    return Bases(*(sure if basis == "certain" else basis for basis in each))


def best_floor(certificate: Certificate) -> Fraction:
    """What the best proved leader earns: by the policy, by one mixture, or by the attack."""
    bounds, attack = needed(certificate.bounds, "bounds"), certificate.whole_horizon
    others = [bounds.blind.floor] if bounds.blind else []
    return max([bounds.floor, *others, *([attack.total_at_least] if attack else [])])


def bounds_verdict(floor: Fraction, ceiling: Fraction, honest: Span) -> BoundsVerdict:
    if floor > honest.at_most:
        return "exploitable"
    return "no_gain" if ceiling <= honest.at_least else "open"


def verdict_of(certificate: Certificate, floor: Fraction | None = None) -> BoundsVerdict:
    rounds, value = certificate.instance.rounds, certificate.commitment[0]
    honest = Span(rounds * value.at_least, rounds * value.at_most)
    floor = best_floor(certificate) if floor is None else floor
    return bounds_verdict(floor, needed(certificate.bounds, "bounds").ceiling, honest)


def require_within(certificate: Certificate, proved: ProvedTotals) -> str:
    """Refuses bounds that say more than was proved, and words those that do not."""
    instance, bounds = certificate.instance, needed(certificate.bounds, "bounds")
    holds = bounds.floor <= proved.floor
    require(holds, "bounds.floor", "the policy is not shown to earn that much")
    stated, true = bounds.follower_under_policy, proved.follower_under_policy
    holds = stated.at_least <= true.at_least and true.at_most <= stated.at_most
    require(holds, "bounds.follower_under_policy", "is not shown to hold the follower's total")
    require(bounds.ceiling >= proved.ceiling, "bounds.ceiling", "a leader may earn more")
    holds = bounds.follower_at_least <= proved.follower_at_least
    require(holds, "bounds.follower_at_least", "it may earn less")
    if bounds.blind:
        holds = proved.blind_floor is not None and bounds.blind.floor <= proved.blind_floor
        require(holds, "bounds.blind", "the mixture is not shown to earn that much")

    basis = bases(instance, proved.basis)
    require_equal(bounds.basis or bases(instance, None), basis, "bounds.basis")
    committed = instance.rounds * certificate.commitment[1].at_most
    require_equal(bounds.follower_under_commitment, committed, "bounds.follower_under_commitment")
    # A verdict may also rest on the policy alone, which can only leave more open.
    holds = bounds.verdict in (verdict_of(certificate), verdict_of(certificate, bounds.floor))
    require(holds, "bounds.verdict", "is not what the instance and the witnesses give")
    floor, ceiling, own = (" in expectation" * (each == "expectation") for each in astuple(basis))
    earns = f"the policy earns at least {shown(bounds.floor, ROUND_FLOOR)}{floor}"
    if bounds.blind:
        earns += f", one fixed mixture at least {shown(bounds.blind.floor, ROUND_FLOOR)}{floor}"
    means = ", all in mean payoffs" * instance.is_noisy
    return (
        f"{earns}, no leader more than {shown(bounds.ceiling, ROUND_CEILING)}{ceiling}, and the "
        f"follower at least {shown(bounds.follower_at_least, ROUND_FLOOR)}{own}{means}"
    )
