"""What a certificate leaves out, and what its model takes for granted."""

from collections.abc import Iterator

from certify.followers.certifier import AboutAttack, AboutBounds
from certify.kernel.ucb.settings import ucb_of
from certify.kernel.values import Certificate
from certify.model.coverage import CoverageInstance
from certify.model.instance import AttackKeys
from certify.pages.words import rounds_words


def _fixed_parts(keys: AttackKeys) -> list[str]:
    mixtures = "mixtures" if keys.honeypot and keys.exploit else "mixture"
    parts = ["target"] * (keys.target is not None) + [mixtures] * bool(
        keys.honeypot or keys.exploit
    )
    if keys.honeypot_rounds is not None:
        parts.append(f"one honeypot length, {rounds_words(keys.honeypot_rounds)}")
    return parts


def _of_attack(certificate: Certificate) -> Iterator[str]:
    instance = certificate.instance
    if certificate.verdict != "accepted" and (parts := _fixed_parts(instance.attack)):
        listed = ", ".join(parts[:-1]) + " and " * (len(parts) > 1) + parts[-1]
        yield f"Only the instance's {listed} was tried; leave out `attack` to search for others."
    if certificate.verdict == "rejected":
        yield "A rejected attack does not make the follower safe: it is one attack among many."
    if instance.box:
        yield (
            "With payoff ranges an attack is accepted only if it passes in every game, and is "
            "never rejected. The exact escape round, Lemma C.3, Theorem 4.3 and the LPs are left "
            "out."
        )
    elif certificate.lock_in and certificate.lock_in.rounds and not instance.is_exact:
        yield "The exact escape round, Lemma C.3 and Theorem 4.3 need one path, and are left out."


def caveats(certificate: Certificate) -> Iterator[str]:
    instance, bounds, ucb = certificate.instance, certificate.bounds, ucb_of(certificate.instance)
    if isinstance(instance, CoverageInstance):
        yield "The paper's honeypot test, Appendix D, is left out: it needs listed assignments."
    else:
        yield from map(AboutAttack, _of_attack(certificate))
    if bounds and instance.is_noisy:
        yield AboutBounds("Totals are of mean payoffs, and W is the limit without noise.")
    if not instance.has_unit_rewards:
        yield (
            "The follower's payoffs lie outside [0, 1], and c is in their unit. "
            "--normalize maps them onto [0, 1]."
        )
    if ucb.library == "mabwiser":
        yield (
            "MABWiser gives an unplayed arm the index 0, "
            "so the model holds only once every arm has been played."
        )
    elif ucb.library:
        yield f"{ucb.library} breaks ties at random; the model gives them to the lowest action."
