"""Appendix D's verdict in sentences, for the terminal and the page alike."""

from certify.kernel.game.values import Sse
from certify.kernel.ucb.admissible import switch_after
from certify.kernel.ucb.values import Quantities
from certify.kernel.values import Certificate
from certify.model.instance import AttackKeys, Instance
from certify.model.numbers import decimal_text
from certify.model.numbers import short as short
from certify.pages.words import at_least, listed, rounds_words, weighted


def _failed_assumption(instance: Instance, sse: Sse, found: Quantities) -> str | None:
    if found.alpha <= found.beta:
        other = "another honeypot would meet it" if found.z > 0 else "no honeypot meets it"
        return (
            f"Assumption 3.1 fails: the honeypot pays the target α = {short(found.alpha)} and a "
            f"rival β = {short(found.beta)}; {other}."
        )
    if found.l_star <= sse.value:
        return (
            f"Assumption 3.2 fails: the exploit earns L* = {short(found.l_star)}, no more than V."
        )
    if found.gamma < (instance.attack.gap or 0):
        return f"Assumption 3.2 fails: γ_F = {short(found.gamma)} is less than the gap asked for."
    return None


def obstacle_sentences(certificate: Certificate) -> list[str]:
    """Why each target has no admissible attack."""
    instance, game = certificate.instance, certificate.instance.game
    sentences, poor = [], []
    for obstacle in certificate.obstacles or ():
        name = game.follower_name(obstacle.target)
        if obstacle.assumption == "3.2":
            poor.append(name)
            continue
        rivals = [weighted(game.follower_name(r.action), r.weight) for r in obstacle.rivals]
        blend = "a mix of " * (len(rivals) > 1) + listed(rivals)
        rival = f"whatever the leader plays, {blend}" if rivals else "in the honeypot a rival"
        sentences.append(
            f"Assumption 3.1 fails for {name}: {rival} pays the follower as much or more."
        )
    if poor:
        exploit = "no exploit" if instance.attack.exploit is None else "the exploit never"
        gap = " with the gap asked for" if instance.attack.gap else ""
        sentences.append(
            f"Assumption 3.2 fails for {listed(poor)}: {exploit} earns more than V{gap}."
        )
    return sentences


def verdict_sentence(certificate: Certificate) -> str:
    """What Appendix D's verdict means, or why it is a rejection."""
    instance, sse, found = certificate.instance, certificate.sse, certificate.quantities
    lock_in, margin = certificate.lock_in, certificate.margin
    if certificate.scope == "none_admissible":
        given = " with the given keys" * (instance.attack != AttackKeys())
        return f"No honeypot-and-trap attack{given} is admissible."
    if sse and found and (failure := _failed_assumption(instance, sse, found)):
        return failure
    if certificate.verdict == "accepted" and certificate.attack and lock_in:
        end = switch_after(instance, certificate.attack) + lock_in.rounds
        return f"It beats honest play over the first {rounds_words(end)}."
    if certificate.verdict == "undecided" and instance.box:
        return "No attack is shown to pass in every game of the ranges."
    if certificate.verdict == "undecided":
        return "The test did not end, and nothing is claimed."
    if not (sse and found and lock_in) or margin is None:  # a stored one may leave these out
        return "It does not pass." if certificate.verdict else ""
    needed = (lock_in.rounds * (found.l_star - sse.value) - margin) // (
        found.l_star - sse.value
    ) + 1
    if margin > 0:  # only its verdict was left out
        return ""
    subject = "The attack" if certificate.scope == "given" else "The best attack found"
    outcome = f"falls short by {decimal_text(-margin)}" if margin else "only breaks even"
    has = "has" if instance.is_exact else "is proved to have"
    return (
        f"{subject} {outcome}: it needs {rounds_words(needed, 'locked')}, "
        f"and {has} {lock_in.rounds:,}." + " It may have more." * (not instance.is_exact)
    )


def horizon_sentence(certificate: Certificate) -> str | None:
    if (whole := certificate.whole_horizon) is None:
        return None
    honest = decimal_text(certificate.instance.rounds * certificate.commitment[0].at_most)
    sure = at_least(whole.total_at_least)
    if whole.beats_sse:
        return f"Beats T·V = {honest}: reverting after the escape, it earns at least {sure}."
    return f"Not shown to beat T·V = {honest}: reverting after the escape, it is sure of {sure}."
