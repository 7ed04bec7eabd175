"""A certificate's claims as sentences, shared by the terminal and the reports.

Every function returns plain text. Lower bounds are rounded down and upper bounds up, so a
sentence never says more than the certificate does.
"""

import unicodedata
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction

from certify.kernel.gain import gain_range
from certify.kernel.game.values import Bounds, Sse
from certify.kernel.ucb.settings import ucb_of
from certify.kernel.ucb.values import Quantities
from certify.kernel.values import Certificate
from certify.model.game import Mixture
from certify.model.instance import AttackKeys, Instance
from certify.model.numbers import decimal_text, exact_text
from certify.model.numbers import short as short

_LISTED = 6


def printable(text: str) -> str:
    """A user's name without the control characters that could rewrite a terminal."""
    return "".join(
        repr(char)[1:-1]
        if unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(char) in ("RLO", "LRO", "RLE", "LRE", "RLI", "LRI", "FSI")
        else char
        for char in text
    )


def at_least(value: Fraction, digits: int = 6) -> str:
    return decimal_text(value, digits, ROUND_FLOOR)


def at_most(value: Fraction, digits: int = 6) -> str:
    return decimal_text(value, digits, ROUND_CEILING)


def exact_and_decimal(value: Fraction) -> str:
    """`185215/11 ≈ 16,837.7`. A very long fraction is left to the certificate."""
    if "/" not in (text := short(value)) and "≈" not in text:
        return text
    if max(abs(value.numerator), value.denominator) < 10**40:
        return f"{exact_text(value)} ≈ {decimal_text(value)}"
    return f"≈{decimal_text(value, 12)} (exact in the certificate)"


def rounds_words(count: int, kind: str = "") -> str:
    """`1 round`, `3,525 locked rounds`."""
    return " ".join(filter(None, (decimal_text(count), kind, "round" if count == 1 else "rounds")))


def _listed(parts: Sequence[str]) -> str:
    more = f", and {len(parts) - _LISTED:,} more" if len(parts) > _LISTED else ""
    return ", ".join(parts[:_LISTED]) + more


def _weighted(name: str, weight: Fraction) -> str:
    return name if weight == 1 else f"{name} ({short(weight)})"


def mixture_words(instance: Instance, mix: Mixture) -> str:
    """`bait`, `squeeze (10/11), bait (1/11)`, or a security game's coverage per target."""
    game, security = instance.game, instance.security
    if security:
        chances = enumerate(security.coverage(mix))
        return "cover " + _listed([_weighted(game.follower_name(j), p) for j, p in chances if p])
    used = sorted((row for row, weight in enumerate(mix) if weight), key=lambda row: -mix[row])
    return _listed([_weighted(game.leader_name(row), mix[row]) for row in used])


def certainty_words(instance: Instance) -> str:
    """`Proved`, with the chance and the range for which it is."""
    noise = instance.noise if instance.is_noisy else None
    chance = f" with probability at least {short(1 - noise.delta)}" if noise else ""
    return "Proved" + chance + " for every c in the range" * ucb_of(instance).is_range


def gain_sentence(certificate: Certificate) -> str | None:
    gains = gain_range(certificate)
    if gains is None:
        return None
    return (
        f"The best leader gains between {at_least(gains[0], 4)} and {at_most(gains[1], 4)} per "
        "round over honest commitment."
    )


def bounds_verdict_words(bounds: Bounds) -> str:
    return {
        "exploitable": "a steering leader is sure to earn more than T·V.",
        "no_gain": "no leader earns more than T·V. A leader can still hurt the follower.",
        "open": "the bounds do not settle whether steering beats T·V. That is not safety.",
    }[bounds.verdict]


def follower_sentence(instance: Instance, bounds: Bounds) -> str:
    rounds, span = instance.rounds, bounds.follower_under_policy
    low, high = at_least(span.at_least / rounds, 4), at_most(span.at_most / rounds, 4)
    committed = decimal_text(bounds.follower_under_commitment / rounds, 4)
    return (
        f"Per round, the follower earns {committed} by best-responding to that commitment, "
        f"{low if low == high else f'{low} to {high}'} "
        f"under steering, and at least {at_least(bounds.follower_at_least / rounds, 4)} against "
        "any leader."
    )


STEERING_ASSUMES = (
    "Steering assumes a leader who sees the follower's statistics and knows its tie rule."
)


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
        rivals = [_weighted(game.follower_name(r.action), r.weight) for r in obstacle.rivals]
        blend = "a mix of " * (len(rivals) > 1) + _listed(rivals)
        rival = f"whatever the leader plays, {blend}" if rivals else "in the honeypot a rival"
        sentences.append(
            f"Assumption 3.1 fails for {name}: {rival} pays the follower as much or more."
        )
    if poor:
        exploit = "no exploit" if instance.attack.exploit is None else "the exploit never"
        gap = " with the gap asked for" if instance.attack.gap else ""
        sentences.append(
            f"Assumption 3.2 fails for {_listed(poor)}: {exploit} earns more than V{gap}."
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
    if not (sse and found and lock_in) or margin is None:
        return "A budget of work ran out before the test ended."
    if margin > 0:
        return (
            f"It passes Appendix D, so it beats V over the first {found.tau + lock_in.rounds:,} "
            "rounds (τ + Δ)."
        )
    needed = (lock_in.rounds * (found.l_star - sse.value) - margin) // (
        found.l_star - sse.value
    ) + 1
    subject = "The attack" if certificate.scope == "given" else "The best attack found"
    outcome = f"falls short by {decimal_text(-margin)}" if margin else "only breaks even"
    has = "has" if instance.is_exact else "is proved to have"
    return (
        f"{subject} {outcome}: it needs {rounds_words(needed, 'locked')}, "
        f"and {has} {lock_in.rounds:,}." + " It may have more." * (not instance.is_exact)
    )


def horizon_sentence(certificate: Certificate) -> str | None:
    whole, sse = certificate.whole_horizon, certificate.sse
    if whole is None or sse is None:
        return None
    honest = decimal_text(certificate.instance.rounds * sse.value)
    sure = at_least(whole.total_at_least)
    if whole.beats_sse:
        return f"Beats T·V = {honest}: reverting after the escape, it earns at least {sure}."
    return f"Not shown to beat T·V = {honest}: reverting after the escape, it is sure of {sure}."
