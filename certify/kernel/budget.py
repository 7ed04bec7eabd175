"""Give up at once on a certificate whose numbers are too long for the steps that they enter.

Nothing here can make a claim hold. A step on numbers of d thousand digits costs about d².
"""

from dataclasses import fields, is_dataclass, replace
from fractions import Fraction

from certify.kernel.game.values import Weighted
from certify.kernel.ucb.values import LockIn
from certify.kernel.values import Certificate
from certify.model import limits
from certify.model.errors import Undecided
from certify.model.game import Matrix
from certify.model.numbers import as_integers

_SUMMED = {"mix", "honeypot", "exploit", "policy", "rivals"}  # over a common denominator
_BITS_PER_THOUSAND_DIGITS = 3_322


def _longest(value: object, name: str = "") -> int:
    """The bits of the longest number in a part of a certificate."""
    if isinstance(value, Fraction | int):
        return max(value.numerator.bit_length(), value.denominator.bit_length())
    if isinstance(value, Matrix):
        return _longest((value.denominator, value.least(), value.most()))
    if is_dataclass(value):
        return max(_longest(getattr(value, f.name), f.name) for f in fields(value))
    if not isinstance(value, tuple) or not value:
        return 0
    if name in _SUMMED and not isinstance(value[0], tuple):
        weights = (item.weight if isinstance(item, Weighted) else item for item in value)
        numerators, denominator = as_integers(filter(None, weights))
        return _longest((denominator, *numerators))
    return max(_longest(item, name) for item in value)


def _stretches(lock_in: LockIn | None) -> int:
    if lock_in is None:
        return 0
    path = lock_in.switch.path if lock_in.switch else ()
    box = lock_in.exploration.stretches if lock_in.exploration else ()
    return len(lock_in.stretches) + len(path) + len(box)


def require_affordable(certificate: Certificate) -> None:
    c, (m, n) = certificate, certificate.instance.game.leader.shape
    stretches = _stretches(c.lock_in) + _stretches(c.survives.lock_in if c.survives else None)
    stretches += len(c.dominance.path or ()) if c.dominance else 0
    cells = len(c.bounds.ceiling_witness.cells) if c.bounds else 0
    # The commitment can be very long, and this total of it is only compared once.
    bounds = c.bounds and replace(c.bounds, follower_under_commitment=Fraction(0))
    in_instance = _longest(c.instance)
    work = sum(
        steps * max(in_instance, _longest(sections)) ** 2
        for steps, sections in (
            (m * n // 100 + m + n, (c.sse, c.honeypot_lp, c.exploit_lp, c.obstacles)),
            (5 * (1 + stretches) * n, (c.attack, c.survives)),
            (m * n // 100 + 5 * (1 + cells) * n * min(m, 10), (bounds,)),
        )
    )
    shares = 1 + m * n // limits.PAYOFFS_PER_SHARE  # a large game's true witnesses are long
    if work > shares * limits.CHECKING_WORK * _BITS_PER_THOUSAND_DIGITS**2:
        raise Undecided("the certificate's numbers are too long to check within the budget")
