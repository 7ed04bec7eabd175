"""Give up at once on a certificate whose numbers are too long for the steps that they enter.

Nothing here can make a claim hold. A step on numbers of d thousand digits costs about d².
"""

from dataclasses import fields, is_dataclass
from fractions import Fraction

from certify.kernel.followers import FOLLOWERS, Workload, checks_of
from certify.kernel.game.values import Weighted
from certify.kernel.values import Certificate
from certify.model import limits
from certify.model.errors import Undecided
from certify.model.game import Matrix
from certify.model.numbers import as_integers

_ABOUT_GAME = ("sse", "sse_range", "robust", "honeypot_lp", "exploit_lp", "obstacles")
# These are summed over a common denominator.
_SUMMED = {"mix", "plain_mix", "honeypot", "exploit", "policy", "rivals"}
_BITS_PER_THOUSAND_DIGITS = 3_322


def _longest(value: object, name: str = "") -> int:
    """The bits of the longest number in a part of a certificate."""
    if name == "follower_under_commitment":  # it can be very long, but is only compared once
        return 0
    if isinstance(value, Fraction | int):
        return max(value.numerator.bit_length(), value.denominator.bit_length())
    if isinstance(value, Matrix):
        return _longest((value.denominator, value.least(), value.most()))
    if is_dataclass(value):
        return max((_longest(getattr(value, f.name), f.name) for f in fields(value)), default=0)
    if not isinstance(value, tuple) or not value:
        return 0
    if name in _SUMMED and not isinstance(value[0], tuple):
        weights = (item.weight if isinstance(item, Weighted) else item for item in value)
        numerators, denominator = as_integers(filter(None, weights))
        return _longest((denominator, *numerators))
    return max(_longest(item, name) for item in value)


def require_affordable(certificate: Certificate) -> None:
    instance, (m, n) = certificate.instance, certificate.instance.game.leader.shape
    about_game = tuple(getattr(certificate, name, None) for name in _ABOUT_GAME)
    workload: Workload = [((m * n // 100 + m + n) * (10 if instance.box else 1), about_game)]
    if instance.follower and instance.follower.kind in FOLLOWERS:
        workload = [*workload, *checks_of(instance.follower.kind).workload(certificate)]
    in_instance = _longest(instance)
    work = sum(steps * max(in_instance, _longest(sections)) ** 2 for steps, sections in workload)
    shares = 1 + m * n // limits.PAYOFFS_PER_SHARE  # a large game's true witnesses are long
    if work > shares * limits.CHECKING_WORK * _BITS_PER_THOUSAND_DIGITS**2:
        raise Undecided("the certificate's numbers are too long to check within the budget")
