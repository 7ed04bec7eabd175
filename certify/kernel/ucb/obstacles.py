"""Claim `obstacles`: for each target, one of admissible.py's two assumptions must fail."""

from fractions import Fraction

from certify.kernel.require import needed, require
from certify.kernel.ucb.admissible import exploit_pays
from certify.kernel.ucb.programs import exploits_earn_at_most, honeypot_bound, leads
from certify.kernel.ucb.setbacks import Obstacle
from certify.kernel.values import Certificate
from certify.model.instance import Instance


def _blocked_by_given_mixtures(instance: Instance, value: Fraction) -> dict[str, list[bool]]:
    """For each assumption whose mixture the instance gives, the targets for which it fails."""
    game, keys, blocked = instance.game, instance.attack, {}
    if keys.honeypot is not None:
        blocked["3.1"] = [ahead <= 0 for ahead in leads(game, keys.honeypot)]
    if keys.exploit is not None:
        pairs = zip(game.leader.against(keys.exploit), leads(game, keys.exploit), strict=True)
        blocked["3.2"] = [not exploit_pays(instance, value, *pair) for pair in pairs]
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
