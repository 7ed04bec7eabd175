"""The honeypot attack, told on the terminal and on a page."""

from collections.abc import Iterator

from certify.followers.certifier import AttackWords
from certify.followers.ucb.words.claims import (
    claims,
    no_lock_in_words,
    obstacle_words,
    verdict_words,
)
from certify.followers.ucb.words.verdict import horizon_sentence, obstacle_sentences
from certify.kernel.values import Certificate
from certify.model.numbers import decimal_text
from certify.pages.page import Block, Bullets, Paragraph, Tile
from certify.pages.words import at_least, exact_and_decimal, mixture_words, rounds_words, short


def _rows(certificate: Certificate) -> Iterator[tuple[str, str]]:
    instance, attack, found = certificate.instance, certificate.attack, certificate.quantities
    obstacles = obstacle_sentences(certificate)
    yield from (("Why", sentence) for sentence in obstacles[-6:])
    if len(obstacles) > 6:
        yield "Why", f"{len(obstacles) - 6:,} more targets fail Assumption 3.1; see --json."
    if attack is None or found is None:
        return
    target = instance.game.follower_name(attack.target)
    honeypot, exploit = (mixture_words(instance, mix) for mix in (attack.honeypot, attack.exploit))
    alpha, rho, l_star = map(short, (found.alpha, found.rho, found.l_star))
    if found.tau:
        yield "Honeypot", f"{honeypot} in rounds 1 to {found.tau:,}; {target} pays {alpha}"
    yield "Trap", f"then {exploit}; {target} pays {rho}, and the leader earns {l_star}"
    if lock_in := certificate.lock_in:
        end = found.tau + lock_in.rounds
        amount = "at least " * (not instance.is_exact) + rounds_words(lock_in.rounds)
        escape = f"escape in round {end + 1:,}" + " or later" * (not instance.is_exact)
        escape = escape if end < instance.rounds else "no escape"
        yield "Lock-in", f"{amount}: switch after round {found.tau:,}, {escape}"
    if certificate.dominance and (shortest := certificate.dominance.shortest_honeypot):
        yield "Dominance", f"{target} first leads after {rounds_words(shortest, 'honeypot')}"
    if certificate.margin is not None:
        yield "Margin", exact_and_decimal(certificate.margin)
    if sentence := horizon_sentence(certificate):
        yield "Whole horizon", sentence
    if survives := certificate.survives:
        locked = rounds_words(survives.lock_in.rounds, "locked")
        yield "Less noise", f"accepted at σ = {short(survives.sigma)}, with at least {locked}"


def _summary(certificate: Certificate) -> Iterator[str]:
    instance, attack, lock_in = certificate.instance, certificate.attack, certificate.lock_in
    yield f"The honeypot attack, which first baits and then traps, is {certificate.verdict}."
    if certificate.verdict == "accepted" and attack and lock_in:
        end = instance.opening + attack.honeypot_rounds + lock_in.rounds
        yield f"It beats V on average over the first {rounds_words(end)}."
    elif certificate.scope == "none_admissible":
        yield "No such attack meets the test's assumptions."
    else:
        yield verdict_words(certificate)
    if (whole := certificate.whole_horizon) and certificate.sse:
        beats = "beats" if whole.beats_sse else "is not shown to beat"
        yield (
            f"Over the whole horizon, which is a separate question, it {beats} honest commitment: "
            f"it is sure of {at_least(whole.total_at_least)}, against "
            f"{decimal_text(instance.rounds * certificate.sse.value)}."
        )
    if certificate.verdict == "rejected":
        yield "A rejected attack does not make the follower safe."


def _story(certificate: Certificate) -> Iterator[Block]:
    instance, attack = certificate.instance, certificate.attack
    if attack is None:
        if certificate.verdict:
            yield Paragraph(f"{verdict_words(certificate)} Other ways to deceive may remain.")
        if obstacles := obstacle_words(certificate):
            yield Bullets(obstacles)
        return
    game, tau = instance.game, instance.opening + attack.honeypot_rounds
    target = game.follower_name(attack.target)

    def pays(name: str) -> str:
        mix = getattr(attack, name)
        leader, follower = (m.expected(mix, attack.target) for m in (game.leader, game.follower))
        brief = sum(map(bool, mix)) == 1 and not instance.security
        played = mixture_words(instance, mix) if brief else "the mixture in the table below"
        return (
            f"the leader plays the {name}: {played}. On {target}, that "
            f"pays the follower {short(follower)} and the leader {short(leader)}."
        )

    yield Paragraph(
        "The leader first rewards one action, the target, until the follower thinks well of it. "
        "Then it profits from that action for as long as the follower's average hides the change."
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
    yield Bullets(steps)


def attack_words(certificate: Certificate) -> AttackWords:
    margin = certificate.margin
    detail = "Appendix D's test" if margin is None else f"margin {decimal_text(margin)}"
    return AttackWords(
        "Honeypot attack",
        verdict_words(certificate),
        list(_rows(certificate)),
        " ".join(_summary(certificate)),
        Tile("The honeypot attack", certificate.verdict or "", detail),
        list(_story(certificate)),
        list(claims(certificate)),
    )
