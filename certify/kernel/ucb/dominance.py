"""Claim `dominance`: whether the honeypot puts the target ahead (Theorem 4.3), and how soon."""

from certify.kernel.require import needed, require, require_equal
from certify.kernel.ucb.state import UcbState, require_stretches
from certify.kernel.ucb.values import Attack
from certify.kernel.values import Certificate
from certify.model.instance import Instance


def dominates_frozen_rivals(instance: Instance, attack: Attack) -> bool:
    """Whether the target would be picked at the switch, had it taken every honeypot round."""
    bait = instance.game.follower.against(attack.honeypot)
    start = UcbState.after_opening(instance, bait)
    state = start.after(attack.target, attack.honeypot_rounds, bait[attack.target])
    return state.choice() == attack.target


def check_dominance(certificate: Certificate) -> str:
    instance, attack = certificate.instance, needed(certificate.attack, "attack")
    dominance = needed(certificate.dominance, "dominance")
    require(instance.is_exact, "dominance", "is not defined with noise or a range of c")
    require_equal(dominance.frozen, dominates_frozen_rivals(instance, attack), "dominance.frozen")
    proved = f"with frozen rivals it {'holds' if dominance.frozen else 'fails'} at this length"
    if dominance.shortest_honeypot is None and dominance.path is None:
        return proved

    claim = "dominance.shortest_honeypot"
    shortest, path = needed(dominance.shortest_honeypot, claim), needed(dominance.path, claim)
    require_stretches([streak.rounds for streak in path], shortest, instance.game.n, claim)
    require(all(streak.action != attack.target for streak in path), claim, "a shorter one does")
    bait = instance.game.follower.against(attack.honeypot)
    state = UcbState.after_opening(instance, bait).along(path, bait, claim)
    require(state.choice() == attack.target, claim, "the target does not lead after it")
    return f"{proved}; the target first leads after {shortest:,} honeypot rounds"
