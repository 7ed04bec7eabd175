"""Claims `margin` and `verdict` with payoff ranges: Appendix D's test, in every game at once.

The lock-in is then a lower bound, the leader's payoffs are at their low ends, and V is at its
high end. So the test can accept an attack, but a failure here rejects nothing.
"""

from fractions import Fraction

from certify.formulas.ranges import sure_gap, widest_lead
from certify.kernel.interval import REAL
from certify.kernel.require import conditions, needed, require
from certify.kernel.ucb import verdict
from certify.kernel.ucb.programs import least_gap
from certify.kernel.ucb.values import Attack
from certify.kernel.values import Certificate
from certify.model.instance import Instance


def is_admissible_in_box(instance: Instance, value: Fraction, attack: Attack) -> bool:
    """Assumptions 3.1 and 3.2 in every game. L* > V leaves some rival ahead under the exploit."""
    low, high, target = instance.lower.follower, instance.upper.follower, attack.target
    rivals = instance.game.rivals(target)
    best_rival = max(high.against(attack.honeypot, rivals))
    baits = widest_lead(1, best_rival, low.expected(attack.honeypot, target)) < 0
    sure_rival = max(low.against(attack.exploit, rivals))
    gap = sure_gap(high.expected(attack.exploit, target), sure_rival, REAL)
    pays = instance.lower.leader.expected(attack.exploit, target) > value
    return bool(baits and pays and gap >= least_gap(instance))


def check_margin(certificate: Certificate) -> str:
    """A longer lock-in than the one stated adds to the margin only if the attack is admissible."""
    attack, value = needed(certificate.attack, "attack"), certificate.commitment[0].at_most
    holds = is_admissible_in_box(certificate.instance, value, attack)
    require(holds, "margin", "the attack is not shown to be admissible in every game")
    return verdict.check_margin(certificate)


def check_verdict(certificate: Certificate) -> str:
    if certificate.verdict == "undecided":
        return "undecided, which claims nothing"
    holds = certificate.verdict == "accepted" and needed(certificate.margin, "margin") > 0
    require(holds, "verdict", "is not shown to hold in every game")
    within = conditions(certificate.instance)
    return f"accepted: the leader beats V over the first τ + Δ rounds{within}"


# The checks that hold for every game in the box.
SECTIONS = {
    "attack": "admissible:check_attack",
    "lock_in": "lock_in:check_lock_in",
    "margin": "in_box:check_margin",
    "whole_horizon": "verdict:check_whole_horizon",
    "scope": "verdict:check_scope",
    "verdict": "in_box:check_verdict",
    "bounds": "bounds:check_bounds",
}
