"""Numbers and names in words, for the terminal and the pages alike.

Every function returns plain text. Lower bounds are rounded down and upper bounds up, so a
sentence never says more than the certificate does.
"""

import unicodedata
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN
from fractions import Fraction

from certify.kernel.game.values import Span
from certify.model.coverage import coverage_of, resources_of
from certify.model.game import Mixture
from certify.model.instance import Instance
from certify.model.numbers import decimal_text, exact_text
from certify.model.numbers import short as short

PROVED = "Proved"
MOST_LISTED = 6


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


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


def exact_and_decimal(value: Fraction, rounding: str = ROUND_HALF_EVEN) -> str:
    """`185215/11 ≈ 16,837.7`. A very long fraction is left to the certificate."""
    if "/" not in (text := short(value)) and "≈" not in text:
        return text
    if 10**12 % value.denominator == 0 and abs(value) < 10**19:
        return decimal_text(value, 31)
    if max(abs(value.numerator), value.denominator) < 10**40:
        return f"{exact_text(value)} ≈ {decimal_text(value, 6, rounding)}"
    return f"≈{decimal_text(value, 12, rounding)} (exact in the certificate)"


def between(low: Fraction, high: Fraction, digits: int = 6) -> str:
    """`0.12 to 0.17`, or one figure if nothing lies between."""
    if low == high:
        return decimal_text(low, digits)
    return f"{at_least(low, digits)} to {at_most(high, digits)}"


def span_words(span: Span, digits: int = 6) -> str:
    return between(span.at_least, span.at_most, digits)


def sentence_case(text: str) -> str:
    """Leaves a name such as eBay as it is."""
    return text[:1].upper() + text[1:] if text.split(" ")[0].islower() else text


def rounds_words(count: int, kind: str = "") -> str:
    """`1 round`, `3,525 locked rounds`."""
    return " ".join(filter(None, (decimal_text(count), kind, "round" if count == 1 else "rounds")))


def listed(parts: Sequence[str], most: int = MOST_LISTED) -> str:
    more = f", and {len(parts) - most:,} more" if len(parts) > most else ""
    return ", ".join(parts[:most]) + more


def weighted(name: str, weight: Fraction) -> str:
    return name if weight == 1 else f"{name} ({short(weight)})"


def _parts(instance: Instance, mix: Mixture) -> list[tuple[str, Fraction]]:
    """The actions in use, from the commonest; or in a security game the targets' coverage."""
    game = instance.game
    if coverage := coverage_of(instance, mix):
        covered = [(game.follower_name(j), chance) for j, chance in enumerate(coverage) if chance]
        return covered if len(covered) <= MOST_LISTED else sorted(covered, key=lambda x: -x[1])
    used = sorted((row for row, weight in enumerate(mix) if weight), key=lambda row: -mix[row])
    return [(game.leader_name(row), mix[row]) for row in used]


def mixture_words(instance: Instance, mix: Mixture) -> str:
    """`bait`, `squeeze (10/11), bait (1/11)`, or `cover T1 (1/2), T2 (1/2)`."""
    parts = [weighted(*part) for part in _parts(instance, mix)]
    return "cover " * bool(resources_of(instance)) + listed(parts)


def shares_words(instance: Instance, mix: Mixture) -> str:
    """The same for a reader who wants no fractions: `a mix of squeeze (91%), bait (9.1%)`."""

    def share(weight: Fraction) -> str:
        rounding = ROUND_FLOOR if weight > Fraction(99, 100) else ROUND_HALF_EVEN
        return "" if weight == 1 else f" ({decimal_text(100 * weight, 2, rounding)}%)"

    parts = [name + share(weight) for name, weight in _parts(instance, mix)]
    start = "a guard on " if resources_of(instance) else "a mix of " * (len(parts) > 1)
    return start + (" and ".join(parts) if len(parts) == 2 else listed(parts, 3))


def standing(instance: Instance, basis: str | None = None, risk: Fraction | None = None) -> str:
    """How sure a claim about the follower is, in a few words. By default, as sure as its noise."""
    noise = instance.noise if instance.is_noisy else None
    if risk is None:
        risk = noise.delta if noise else Fraction(0)
    sure = PROVED + " on average over runs" * (basis == "expectation")
    if risk and basis in (None, "probability"):
        sure = f"Holds with probability ≥ {short(1 - risk)}"
    ranges = [instance.follower.ranges if instance.follower else ""]
    return " ".join(
        filter(None, [sure, *ranges, "in every game of the ranges" * bool(instance.box)])
    )


def named_numbers(
    *rows: tuple[str, Fraction | int | None], rounding: str = ROUND_HALF_EVEN
) -> list[tuple[str, str]]:
    return [(name, exact_and_decimal(Fraction(x), rounding)) for name, x in rows if x is not None]
