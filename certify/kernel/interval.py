"""Outward-rounded arithmetic: the only place where the kernel meets ln and √.

`decimal` rounds + − × ÷ in the direction asked for. It rounds ln and √ correctly to the
nearest, so one step outward encloses them.
"""

from __future__ import annotations

from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from functools import cache, lru_cache

from certify.model import limits
from certify.model.errors import Undecided

Exact = Fraction | int
Operation = Callable[[Decimal, Decimal], Decimal]


class Reals:
    """Makes intervals of a given number of digits."""

    def __init__(self, digits: int) -> None:
        self.down = Context(prec=digits, rounding=ROUND_FLOOR, Emin=MIN_EMIN, Emax=MAX_EMAX)
        self.up = Context(prec=digits, rounding=ROUND_CEILING, Emin=MIN_EMIN, Emax=MAX_EMAX)

    def enclose(self, value: Interval | Exact) -> Interval:
        if isinstance(value, Interval):
            return value
        top, bottom = Decimal(value.numerator), Decimal(value.denominator)
        return Interval(self.down.divide(top, bottom), self.up.divide(top, bottom), self)

    def sqrt(self, value: Interval | Exact) -> Interval:
        """Of a number that is known not to be negative."""
        x = self.enclose(value)
        low = self.down.next_minus(self.down.sqrt(x.low)) if x.low > 0 else Decimal(0)
        high = self.up.next_plus(self.up.sqrt(x.high)) if x.high else Decimal(0)
        return Interval(low, high, self)

    def ln(self, value: Exact) -> Interval:
        return _ln(self, value)

    def min(self, *values: Exact) -> Exact:
        return min(values)

    def max(self, *values: Exact) -> Exact:
        return max(values)


@lru_cache(maxsize=256)
def _ln(reals: Reals, value: Exact) -> Interval:
    x = reals.enclose(value)
    low = reals.down.ln(x.low)
    high = low if x.low == x.high else reals.up.ln(x.high)
    # ln 1 is exactly 0, and a step from 0 would have an exponent too small to be a Fraction.
    return Interval(low and reals.down.next_minus(low), high and reals.up.next_plus(high), reals)


@cache
def reals(digits: int) -> Reals:
    return Reals(digits)


# For one-sided claims, which a fixed precision can make fail but never hold falsely.
REAL = reals(40)


class Interval:
    """A real number between `low` and `high`."""

    __slots__ = ("high", "low", "reals")

    def __init__(self, low: Decimal, high: Decimal, reals: Reals) -> None:
        self.low, self.high, self.reals = low, high, reals

    @property
    def lower(self) -> Fraction:
        return Fraction(self.low)

    @property
    def upper(self) -> Fraction:
        return Fraction(self.high)

    def __neg__(self) -> Interval:
        return Interval(self.high.copy_negate(), self.low.copy_negate(), self.reals)

    def __add__(self, other: Interval | Exact) -> Interval:
        r = self.reals
        y = r.enclose(other)
        return Interval(r.down.add(self.low, y.low), r.up.add(self.high, y.high), r)

    def __sub__(self, other: Interval | Exact) -> Interval:
        return self + -other

    def __rsub__(self, other: Exact) -> Interval:
        return -self + other

    def __mul__(self, other: Interval | Exact) -> Interval:
        r = self.reals
        return self._corners(r.enclose(other), r.down.multiply, r.up.multiply)

    def __truediv__(self, other: Interval | Exact) -> Interval:
        r = self.reals
        y = r.enclose(other)
        if y.low <= 0 <= y.high:
            raise ZeroDivisionError("the divisor's interval holds 0")
        return self._corners(y, r.down.divide, r.up.divide)

    def __rtruediv__(self, other: Exact) -> Interval:
        return self.reals.enclose(other) / self

    __radd__ = __add__
    __rmul__ = __mul__

    def _corners(self, y: Interval, down: Operation, up: Operation) -> Interval:
        a, b, c, d = self.low, self.high, y.low, y.high
        return Interval(
            min(down(a, c), down(a, d), down(b, c), down(b, d)),
            max(up(a, c), up(a, d), up(b, c), up(b, d)),
            self.reals,
        )


def is_positive(number: Callable[[Reals], Interval]) -> bool:
    """The sign of a number, found by raising the precision until 0 lies outside its interval."""
    digits = 20
    while digits <= limits.PRECISION_DIGITS:
        value = number(reals(digits))
        if value.low > 0 or value.high <= 0:
            return value.low > 0
        digits *= 2
    raise Undecided(f"a comparison needs more than {limits.PRECISION_DIGITS:,} digits")
