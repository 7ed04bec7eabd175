"""Exact numbers as text. `decimal` carries them past Python's 4,300-digit limit."""

from collections.abc import Iterable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from math import isqrt, lcm
from typing import Annotated

from certify.model import limits
from certify.model.errors import InputError

# A number such as sqrt(2), which is held as its rational square.
Square = Annotated[Fraction, "square"]


def exact_text(value: Fraction | int) -> str:
    """`10/11`, or `3` for a whole number."""
    numerator = str(Decimal(value.numerator))
    return numerator if value.denominator == 1 else f"{numerator}/{Decimal(value.denominator)}"


def to_decimal(value: Fraction | int, digits: int, rounding: str = ROUND_HALF_EVEN) -> Decimal:
    context = Context(prec=digits, rounding=rounding, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return context.divide(value.numerator, value.denominator).normalize(context)


def decimal_text(value: Fraction | int, digits: int = 6, rounding: str = ROUND_HALF_EVEN) -> str:
    """For people: `16,837.7`. A whole part of up to 19 digits is never rounded away."""
    exponent = to_decimal(value, digits, rounding).adjusted()
    if -7 < exponent < 19:
        return f"{to_decimal(value, max(digits, exponent + 1), rounding):,f}"
    return f"{to_decimal(value, digits, rounding):e}"


def root_text(square: Fraction) -> str:
    """The number whose square is given, as an instance file spells it."""
    root = Fraction(isqrt(square.numerator), isqrt(square.denominator))
    return exact_text(root) if root * root == square else f"sqrt({exact_text(square)})"


def short(value: Fraction | int) -> str:
    """Exact where that is short: 0.45 or 10/11. Otherwise a decimal marked with ≈."""
    if to_decimal(value, 9) == value or (value.denominator == 1 and abs(value.numerator) < 10**19):
        return decimal_text(value, 9)
    if value.denominator < 10**6 and abs(value.numerator) < 10**20:
        return exact_text(value)
    return "≈" + decimal_text(value)


def short_root(square: Fraction) -> str:
    """The number whose square is given, for people."""
    text = root_text(square)
    is_plain = not text.startswith("sqrt") and len(text) < 100
    return short(Fraction(text)) if is_plain else f"sqrt({short(square)})"


def common_denominator(denominators: Iterable[int], digits: int) -> int:
    """Refuses early: many small denominators can have an enormous common multiple."""
    common = 1
    for denominator in set(denominators):
        common = lcm(common, denominator)
        if common.bit_length() * 3 > digits * 10:
            raise InputError(
                f"these fractions need a common denominator of more than {digits:,} digits; "
                "round them to decimals"
            )
    return common


def as_integers(values: Iterable[Fraction]) -> tuple[list[int], int]:
    """Numerators over one denominator; sums of these are ten times as fast as of Fractions."""
    fractions = list(values)
    common = common_denominator((v.denominator for v in fractions), limits.WITNESS_DIGITS)
    return [v.numerator * (common // v.denominator) for v in fractions], common
