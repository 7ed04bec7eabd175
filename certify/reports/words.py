"""The bounds on any leader, in sentences for the terminal and the page alike."""

from certify.followers.certifier import AttackWords, certifier_of
from certify.kernel.gain import gain_range
from certify.kernel.game.values import Bounds
from certify.kernel.values import Certificate
from certify.model.instance import Instance
from certify.model.numbers import decimal_text
from certify.model.numbers import short as short
from certify.pages.words import at_least, at_most


def certainty_words(instance: Instance) -> str:
    """`Proved`, with the chance and the range for which it is."""
    noise = instance.noise if instance.is_noisy else None
    chance = f" with probability at least {short(1 - noise.delta)}" if noise else ""
    return f"Proved{chance} {instance.learner.ranges}".rstrip()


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


def attack_of(certificate: Certificate) -> AttackWords | None:
    if certificate.kind == "sse" or certificate.instance.follower is None:
        return None
    return certifier_of(certificate.instance).attack_words(certificate)
