"""Claims `attack`, `quantities` and `obstacles`: Assumptions 3.1 and 3.2."""

from dataclasses import fields
from fractions import Fraction

from certify.kernel.require import needed, require, require_equal, require_mixture
from certify.kernel.ucb.programs import (
    exploits_earn_at_most,
    honeypot_bound,
    lead,
    leads,
    least_gap,
)
from certify.kernel.ucb.values import Attack, Obstacle, Quantities
from certify.kernel.values import Certificate
from certify.model.game import Mixture
from certify.model.instance import Instance


def _exploits(instance: Instance, value: Fraction, l_star: Fraction, ahead: Fraction) -> bool:
    """Assumption 3.2, with the instance's least gap. L* > V already forces γ_F > 0."""
    return l_star > value and -ahead >= least_gap(instance)


def is_exploit(instance: Instance, value: Fraction, target: int, mix: Mixture) -> bool:
    game = instance.game
    return _exploits(instance, value, game.leader.expected(mix, target), lead(game, target, mix))


def is_admissible(instance: Instance, value: Fraction, attack: Attack) -> bool:
    baits = lead(instance.game, attack.target, attack.honeypot) > 0
    return baits and is_exploit(instance, value, attack.target, attack.exploit)


def switch_after(instance: Instance, attack: Attack) -> int:
    """τ, the last round of the honeypot."""
    return instance.opening + attack.honeypot_rounds


def quantities_of(instance: Instance, attack: Attack, z: Fraction) -> Quantities:
    game, target = instance.game, attack.target
    alpha = game.follower.expected(attack.honeypot, target)
    return Quantities(
        alpha=alpha,
        beta=alpha - lead(game, target, attack.honeypot),
        rho=game.follower.expected(attack.exploit, target),
        gamma=-lead(game, target, attack.exploit),
        l_star=game.leader.expected(attack.exploit, target),
        h_min=min(game.leader.against(attack.honeypot)),
        tau=switch_after(instance, attack),
        z=z,
    )


def check_attack(certificate: Certificate) -> str:
    instance, attack = certificate.instance, needed(certificate.attack, "attack")
    game = instance.game
    require(game.n > 1 and 0 <= attack.target < game.n, "attack.target", "has no rival, or is none")
    require_mixture(attack.honeypot, game.m, "attack.honeypot")
    require_mixture(attack.exploit, game.m, "attack.exploit")
    fits = 0 <= attack.honeypot_rounds <= instance.rounds - instance.opening
    require(fits, "attack.honeypot_rounds", "does not fit the horizon")
    for key in (field.name for field in fields(Attack)):
        agrees = getattr(instance.attack, key) in (None, getattr(attack, key))
        require(agrees, f"attack.{key}", "is not what the instance gives")
    return "it is well formed, with any target, mixture or length that the instance gives"


def check_quantities(certificate: Certificate) -> str:
    stated = needed(certificate.quantities, "quantities")
    z = needed(certificate.honeypot_lp, "honeypot_lp").value
    true = quantities_of(certificate.instance, needed(certificate.attack, "attack"), z)
    for key in (field.name for field in fields(Quantities)):
        require_equal(getattr(stated, key), getattr(true, key), f"quantities.{key}")
    return "α, β, ρ, γ_F, L*, H_min, τ and z are the attack's"


def _blocked_by_given_mixtures(instance: Instance, value: Fraction) -> dict[str, list[bool]]:
    """For each assumption whose mixture the instance gives, the targets for which it fails."""
    game, keys, blocked = instance.game, instance.attack, {}
    if keys.honeypot is not None:
        blocked["3.1"] = [ahead <= 0 for ahead in leads(game, keys.honeypot)]
    if keys.exploit is not None:
        pairs = zip(game.leader.against(keys.exploit), leads(game, keys.exploit), strict=True)
        blocked["3.2"] = [not _exploits(instance, value, *pair) for pair in pairs]
    return blocked


def _blocks_every_mixture(instance: Instance, value: Fraction, obstacle: Obstacle) -> bool:
    if obstacle.assumption == "3.1":
        return honeypot_bound(instance.game, obstacle.target, obstacle.rivals, "obstacles") <= 0
    return exploits_earn_at_most(instance, obstacle.target, obstacle.rivals, value, "obstacles")


def check_obstacles(certificate: Certificate) -> str:
    instance, obstacles = certificate.instance, needed(certificate.obstacles, "obstacles")
    value, given = needed(certificate.sse, "sse").value, instance.attack.target
    targets = list(range(instance.game.n)) if given is None else [given]
    require([o.target for o in obstacles] == targets, "obstacles", "must list each target in turn")
    blocked = _blocked_by_given_mixtures(instance, value)
    for obstacle in obstacles:
        require(
            not obstacle.rivals and blocked[obstacle.assumption][obstacle.target]
            if obstacle.assumption in blocked
            else _blocks_every_mixture(instance, value, obstacle),
            "obstacles",
            f"Assumption {obstacle.assumption} is not shown to fail for {obstacle.target + 1}",
        )
    return "no attack with the given keys meets Assumptions 3.1 and 3.2"
