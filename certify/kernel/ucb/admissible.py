"""Claims `attack` and `quantities`, and when an attack is admissible.

Its honeypot must make the target the follower's one best action (Assumption 3.1). Its exploit must
pay the leader more than V while the follower stays on the target (Assumption 3.2).
"""

from dataclasses import fields
from fractions import Fraction

from certify.kernel.require import needed, require, require_equal, require_mixture
from certify.kernel.ucb.programs import lead, least_gap
from certify.kernel.ucb.values import Attack, Quantities
from certify.kernel.values import Certificate
from certify.model.game import Mixture
from certify.model.instance import Instance


def exploit_pays(instance: Instance, value: Fraction, l_star: Fraction, ahead: Fraction) -> bool:
    """Assumption 3.2, with the instance's least gap. If L* > V, the target cannot be ahead."""
    return l_star > value and -ahead >= least_gap(instance)


def is_exploit(instance: Instance, value: Fraction, target: int, mix: Mixture) -> bool:
    game = instance.game
    return exploit_pays(instance, value, game.leader.expected(mix, target), lead(game, target, mix))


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
