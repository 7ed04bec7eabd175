"""Numbers and names in words, for the terminal and the pages alike.

Every function returns plain text. Lower bounds are rounded down and upper bounds up, so a
sentence never says more than the certificate does.
"""

import unicodedata
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction

from certify.model.game import Mixture
from certify.model.instance import Instance
from certify.model.numbers import decimal_text, exact_text
from certify.model.numbers import short as short

PROVED = "Proved"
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


def listed(parts: Sequence[str]) -> str:
    more = f", and {len(parts) - _LISTED:,} more" if len(parts) > _LISTED else ""
    return ", ".join(parts[:_LISTED]) + more


def weighted(name: str, weight: Fraction) -> str:
    return name if weight == 1 else f"{name} ({short(weight)})"


def mixture_words(instance: Instance, mix: Mixture) -> str:
    """`bait`, `squeeze (10/11), bait (1/11)`, or a security game's coverage per target."""
    game, security = instance.game, instance.security
    if security:
        chances = enumerate(security.coverage(mix))
        return "cover " + listed([weighted(game.follower_name(j), p) for j, p in chances if p])
    used = sorted((row for row, weight in enumerate(mix) if weight), key=lambda row: -mix[row])
    return listed([weighted(game.leader_name(row), mix[row]) for row in used])


def standing(instance: Instance) -> str:
    """Of a claim about the follower's path, in a few words."""
    noise = instance.noise if instance.is_noisy else None
    sure = f"Holds with probability ≥ {short(1 - noise.delta)}" if noise else PROVED
    return f"{sure} {instance.follower.ranges if instance.follower else ''}".rstrip()


def named_numbers(*rows: tuple[str, Fraction | int | None]) -> list[tuple[str, str]]:
    return [(name, exact_and_decimal(Fraction(x))) for name, x in rows if x is not None]
