"""Claims `margin`, `whole_horizon`, `scope` and `verdict`: whether the attack pays (Appendix D)."""

from decimal import ROUND_FLOOR
from fractions import Fraction

from certify.formulas.attack import margin, prefix_total, tail_total
from certify.kernel.interval import REAL
from certify.kernel.require import conditions, needed, require, require_equal, shown
from certify.kernel.ucb.admissible import is_admissible, switch_after
from certify.kernel.ucb.values import Attack, WholeHorizon
from certify.kernel.values import Certificate
from certify.model.instance import Instance


def _accounts(instance: Instance, attack: Attack) -> tuple[Fraction, int, Fraction]:
    """What a locked round earns (L*), the honeypot's end (τ) and its worst pay (H_min)."""
    leader = instance.lower.leader
    l_star = leader.expected(attack.exploit, attack.target)
    return l_star, switch_after(instance, attack), min(leader.against(attack.honeypot))


def margin_of(instance: Instance, value: Fraction, attack: Attack, locked: int) -> Fraction:
    l_star, tau, h_min = _accounts(instance, attack)
    return Fraction(margin(locked, l_star, value, tau, h_min))


def whole_horizon_of(certificate: Certificate, attack: Attack, locked: int) -> WholeHorizon:
    """The corrected Theorem 6.1: after the escape, count only the worst response."""
    instance, commitment = certificate.instance, certificate.committed_mix
    l_star, tau, h_min = _accounts(instance, attack)
    leader, left = instance.lower.leader, instance.rounds - tau - locked
    total = prefix_total(locked, l_star, tau, h_min)
    if left > 0:
        worst = min(leader.against(attack.exploit)), min(leader.against(commitment))
        if instance.is_exact:
            total += tail_total(left, *worst)
        else:
            from certify.formulas.noise import unsure_tail_total

            total += unsure_tail_total(left, *worst, l_star, REAL)
    return WholeHorizon(total, total > instance.rounds * certificate.commitment[0].at_most)


def _margin(certificate: Certificate) -> Fraction:
    value, attack = certificate.commitment[0].at_most, needed(certificate.attack, "attack")
    locked = needed(certificate.lock_in, "lock_in").rounds
    return margin_of(certificate.instance, value, attack, locked)


def check_margin(certificate: Certificate) -> str:
    instance, attack = certificate.instance, needed(certificate.attack, "attack")
    require_equal(certificate.margin, true := _margin(certificate), "margin")
    relation, scope = "=" if instance.is_exact else "≥", conditions(instance)
    if not instance.is_exact and _accounts(instance, attack)[0] < certificate.commitment[0].at_most:
        relation, scope = "=", " with the Δ stated; a longer lock-in loses more"
    return f"Δ·(L* − V) − τ·(V − H_min) {relation} {shown(true, ROUND_FLOOR)}{scope}"


def check_whole_horizon(certificate: Certificate) -> str:
    instance = certificate.instance
    attack, lock_in = needed(certificate.attack, "attack"), needed(certificate.lock_in, "lock_in")
    true = whole_horizon_of(certificate, attack, lock_in.rounds)
    require_equal(certificate.whole_horizon, true, "whole_horizon")
    return (
        f"a reverting leader earns at least {shown(true.total_at_least, ROUND_FLOOR)}"
        f"{conditions(instance)}; "
        f"that figure {'exceeds' if true.beats_sse else 'does not exceed'} T·V"
    )


def check_scope(certificate: Certificate) -> str:
    if certificate.scope == "none_admissible":
        needed(certificate.obstacles, "obstacles")
        require(certificate.attack is None, "scope", "none is admissible, yet an attack is named")
        return "the verdict covers every attack with the given keys"
    needed(certificate.attack, "attack")
    is_given = certificate.instance.attack.is_complete
    require_equal(certificate.scope, "given" if is_given else "best_found", "scope")
    return "the verdict speaks of this attack alone"


def check_verdict(certificate: Certificate) -> str:
    instance, attack = certificate.instance, certificate.attack
    if certificate.verdict == "undecided":
        return "undecided, which claims nothing"
    if attack is None:
        needed(certificate.obstacles, "obstacles")
        admissible = False
    else:
        admissible = is_admissible(instance, needed(certificate.sse, "sse").value, attack)
    accepted = admissible and _margin(certificate) > 0
    require_equal(certificate.verdict, "accepted" if accepted else "rejected", "verdict")
    if accepted:
        return f"accepted: the leader beats V over the first τ + Δ rounds{conditions(instance)}"
    if admissible and not instance.is_exact:
        reason = "the lock-in stated is too short for Appendix D's test, but is only a lower bound"
    else:
        reason = f"{'this' if attack else 'every'} attack fails Appendix D's test"
    return f"rejected: {reason}; that does not make the follower safe"
