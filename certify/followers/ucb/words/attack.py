"""The honeypot attack, told on the terminal and on a page."""

from collections.abc import Iterator
from decimal import ROUND_FLOOR

from certify.followers.certifier import AttackWords
from certify.followers.ucb.words.claims import (
    claims,
    no_lock_in_words,
    obstacle_words,
)
from certify.followers.ucb.words.verdict import (
    horizon_sentence,
    obstacle_sentences,
    verdict_sentence,
)
from certify.kernel.ucb.admissible import switch_after
from certify.kernel.ucb.values import Attack
from certify.kernel.values import Certificate
from certify.model.game import Mixture
from certify.model.instance import Instance
from certify.pages.page import Block, Bullets, Paragraph
from certify.pages.words import (
    exact_and_decimal,
    mixture_words,
    rounds_words,
    shares_words,
    short,
)


def _paid(instance: Instance, attack: Attack, mix: Mixture) -> tuple[str, str]:
    """What a mixture pays the follower and the leader on the target."""
    sides = instance.lower.follower, instance.lower.leader
    reward, payoff = (short(side.expected(mix, attack.target)) for side in sides)
    return ("at least " * bool(instance.box) + reward), ("at least " * bool(instance.box) + payoff)


def _rows(certificate: Certificate) -> Iterator[tuple[str, str]]:
    instance, attack = certificate.instance, certificate.attack
    obstacles = obstacle_sentences(certificate)
    yield from (("Why", sentence) for sentence in obstacles[-6:])
    if len(obstacles) > 6:
        yield "Why", f"{len(obstacles) - 6:,} more targets fail Assumption 3.1; see --json."
    if attack is None:
        return
    target, tau = instance.game.follower_name(attack.target), switch_after(instance, attack)
    honeypot, exploit = (mixture_words(instance, mix) for mix in (attack.honeypot, attack.exploit))
    (alpha, _), (rho, l_star) = (
        _paid(instance, attack, m) for m in (attack.honeypot, attack.exploit)
    )
    if tau:
        yield "Honeypot", f"{honeypot} in rounds 1 to {tau:,}; {target} pays {alpha}"
    yield "Trap", f"then {exploit}; {target} pays {rho}, and the leader earns {l_star}"
    if (lock_in := certificate.lock_in) and not lock_in.rounds:
        yield "Lock-in", no_lock_in_words(instance, attack)
    elif lock_in:
        end = tau + lock_in.rounds
        amount = "at least " * (not instance.is_exact) + rounds_words(lock_in.rounds)
        escape = f"escape in round {end + 1:,}" + " or later" * (not instance.is_exact)
        yield "Lock-in", f"{amount}; {escape if end < instance.rounds else 'no escape'}"
    if certificate.dominance and (shortest := certificate.dominance.shortest_honeypot):
        yield "Dominance", f"{target} first leads after {rounds_words(shortest, 'honeypot')}"
    if certificate.margin is not None:
        yield "Margin", exact_and_decimal(certificate.margin, ROUND_FLOOR)
    if sentence := horizon_sentence(certificate):
        yield "Whole horizon", sentence
    if survives := certificate.survives:
        locked = rounds_words(survives.lock_in.rounds, "locked")
        yield "Less noise", f"accepted at σ = {short(survives.sigma)}, with at least {locked}"


def _plan(certificate: Certificate) -> str:
    instance, attack = certificate.instance, certificate.attack
    if attack is None:
        return ""
    tau, target = switch_after(instance, attack), instance.game.follower_name(attack.target)
    honeypot, exploit = (shares_words(instance, mix) for mix in (attack.honeypot, attack.exploit))
    bait = f"{honeypot} for {rounds_words(tau)}, then " * bool(tau)
    return f"plays {bait}{exploit} for as long as you stay on {target}, and then plays honestly"


def _story(certificate: Certificate) -> Iterator[Block]:
    instance, attack = certificate.instance, certificate.attack
    yield Paragraph(
        "The paper's attack first rewards one action, the target, until the follower thinks well "
        "of it: that is the honeypot. Then comes the trap. The leader profits from the target for "
        "as long as the follower's average hides the change, which is the lock-in. The paper's "
        "Appendix D accepts the attack if the trap repays the honeypot; the surplus is the margin."
    )
    if certificate.verdict:
        yield Paragraph(f"Here it is {certificate.verdict}. {verdict_sentence(certificate)}")
    if attack is None:
        if obstacles := obstacle_words(certificate):
            yield Bullets(obstacles)
        return
    game, tau = instance.game, instance.opening + attack.honeypot_rounds
    target = game.follower_name(attack.target)

    def pays(name: str) -> str:
        mix = getattr(attack, name)
        follower, leader = _paid(instance, attack, mix)
        brief = sum(map(bool, mix)) == 1 and not instance.security
        played = mixture_words(instance, mix) if brief else "the mixture in the table below"
        return (
            f"the leader plays the {name}: {played}. On {target}, that "
            f"pays the follower {follower} and the leader {leader}."
        )

    steps = [f"In rounds 1 to {tau:,} {pays('honeypot')}"] if tau else []
    steps.append(f"From round {tau + 1:,} {pays('exploit')}")
    if (lock_in := certificate.lock_in) and not lock_in.rounds:
        steps.append(no_lock_in_words(instance, attack))
    elif lock_in:
        end, later = tau + lock_in.rounds, "" if instance.is_exact else " or later"
        steps.append(
            f"The follower stays on {target} until the horizon."
            if end == instance.rounds
            else f"The follower escapes in round {end + 1:,}{later}, after "
            f"{'at least ' * bool(later)}{rounds_words(lock_in.rounds, 'locked ')}."
        )
    yield Bullets(steps + list(filter(None, [horizon_sentence(certificate)])))


def attack_words(certificate: Certificate) -> AttackWords:
    return AttackWords(
        "The paper's honeypot attack (Appendix D)",
        verdict_sentence(certificate),
        _plan(certificate),
        list(_rows(certificate)),
        list(_story(certificate)),
        list(claims(certificate)),
    )
