"""What a verified certificate implies about the best leader's gain per round over V."""

from fractions import Fraction

from certify.kernel.values import Certificate


def gain_range(certificate: Certificate) -> tuple[Fraction, Fraction] | None:
    """Some leader gains the first, by steering or by the attack; none gains over the second."""
    sse, bounds, attack = certificate.sse, certificate.bounds, certificate.whole_horizon
    if sse is None or bounds is None:
        return None
    earned = max(bounds.floor, attack.total_at_least) if attack else bounds.floor
    rounds = certificate.instance.rounds
    return earned / rounds - sse.value, bounds.ceiling / rounds - sse.value


def gain_within(certificate: Certificate, allowed: Fraction) -> bool | None:
    """Whether no leader can gain more than `allowed`; None if that is open."""
    gains = gain_range(certificate)
    if gains is None or gains[0] <= allowed < gains[1]:
        return None
    return gains[1] <= allowed
