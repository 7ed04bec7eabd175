"""Claims `honeypot_lp` and `exploit_lp`: the best honeypot and the best exploit for a target.

A mixture shows that the optimum is reached, and multipliers on the rivals that it is not beaten.
"""

from collections.abc import Iterable
from fractions import Fraction
from heapq import nlargest

from certify.kernel.game.duality import Blend, best_row, excess
from certify.kernel.game.values import Weighted
from certify.kernel.require import needed, require, require_mixture, shown, weights_by_action
from certify.kernel.values import Certificate
from certify.model.game import Game, Mixture
from certify.model.instance import Instance


def leads(game: Game, mix: Mixture) -> list[Fraction]:
    """How much more each action pays the follower than its best rival; 0 if it has none."""
    rewards = game.follower.against(mix)
    best = nlargest(2, rewards)
    return [reward - (best[-1] if reward == best[0] else best[0]) for reward in rewards]


def lead(game: Game, target: int, mix: Mixture) -> Fraction:
    """α − β of a honeypot, or −γ_F of an exploit."""
    return leads(game, mix)[target]


def least_gap(instance: Instance) -> Fraction:
    return instance.attack.gap or Fraction(0)


def honeypot_bound(game: Game, target: int, rivals: Iterable[Weighted], claim: str) -> Fraction:
    """No mixture has a greater lead than the best row has over a mixture of rivals."""
    weights = weights_by_action(rivals, game.n, claim)
    blend = Blend(game.follower, weights)
    is_mixture = (
        target not in weights and blend.total * game.follower.denominator == blend.denominator
    )
    require(is_mixture, claim, "the weights are not a mixture of rivals")
    advantage = blend.advantage(target)
    return Fraction(max(advantage.rows), advantage.denominator)


def exploits_earn_at_most(
    instance: Instance, target: int, rivals: Iterable[Weighted], most: Fraction, claim: str
) -> bool:
    """One LP per rival k: the mixtures in which k pays at least the gap more than the target."""
    game = instance.game
    weights = weights_by_action(rivals, game.n, claim)
    require(target not in weights, claim, "the target is not its own rival")
    if len(weights) < game.n - 1 and game.leader.most(target) > most:
        return False  # an unlisted rival has the multiplier 0
    columns = game.follower.columns
    for rival, multiplier in weights.items():
        gaps = [other - own for other, own in zip(columns[rival], columns[target], strict=True)]
        slack = excess(gaps, game.follower.denominator, least_gap(instance))
        if best_row(game, target, multiplier, slack) > most:
            return False
    return True


def check_honeypot_lp(certificate: Certificate) -> str:
    game, target = certificate.instance.game, needed(certificate.attack, "attack").target
    optimum = needed(certificate.honeypot_lp, "honeypot_lp")
    require_mixture(optimum.mix, game.m, "honeypot_lp.mix")
    require(lead(game, target, optimum.mix) == optimum.value, "honeypot_lp", "is not reached")
    bound = honeypot_bound(game, target, optimum.rivals, "honeypot_lp.rivals")
    require(bound <= optimum.value, "honeypot_lp", "is not shown to be the optimum")
    return f"the largest α − β of any honeypot for this target is {shown(optimum.value)}"


def check_exploit_lp(certificate: Certificate) -> str:
    instance, target = certificate.instance, needed(certificate.attack, "attack").target
    game, optimum = instance.game, needed(certificate.exploit_lp, "exploit_lp")
    most = optimum.value + needed(certificate.sse, "sse").value
    require_mixture(optimum.mix, game.m, "exploit_lp.mix")
    require(-lead(game, target, optimum.mix) >= least_gap(instance), "exploit_lp", "lacks the gap")
    require(game.leader.expected(optimum.mix, target) == most, "exploit_lp", "is not reached")
    is_optimal = exploits_earn_at_most(instance, target, optimum.rivals, most, "exploit_lp.rivals")
    require(is_optimal, "exploit_lp", "is not shown to be the optimum")
    gap = f"γ_F ≥ {shown(least_gap(instance))}"
    return f"the largest L* − V of any exploit for this target with {gap} is {shown(optimum.value)}"
