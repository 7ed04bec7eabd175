"""All that z3 is told about √, ln, exp and powers. Each holds of the real functions.

z3 reads each root, logarithm and exponential as an unknown number. It gets the axioms below for
those that occur in a proof. An undefined term, such as 1/0, counts as 0, but z3 is not told so.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import floor

import sympy

from certify.symbolic.terms import Claim, Exp, Log, Term, compared, equal, implies

AXIOMS = (
    "For x ≥ 0, √x ≥ 0 and (√x)² = x. Hence √ rises, and √(x·y) = √x·√y for x, y ≥ 0.",
    "For x, y > 0, ln(x·y) = ln x + ln y, and ln y ≤ ln x + (y − x)/x. Hence ln rises.",
    "exp x > 0 and ln(exp x) = x. Hence exp rises, turns sums into products, and exp x ≥ 1 + x.",
    "For x > 0, x^y = exp(y·ln x).",
    "At a rational number, ln and exp lie within 10⁻⁹ of their values as sympy computes them.",
)
_GRID = 10**9


def enclosure(value: Term) -> tuple[Fraction, Fraction]:
    """Rationals on both sides of an irrational constant."""
    digits = 30 + len(str(int(value)))
    scaled = floor(Fraction(str((value * _GRID).evalf(digits, strict=True))) + Fraction(1, 2))
    return Fraction(scaled - 1, _GRID), Fraction(scaled + 1, _GRID)


def _at_a_rational(term: Term, value: Term) -> Iterator[Claim]:
    low, high = (value, value) if value.is_Rational else enclosure(value)
    yield compared(">=", term, low)
    yield compared("<=", term, high)


def of_ln(term: Term) -> Iterator[Claim]:
    """Two tangents, and the law of products for the factors that are written out."""
    (x,) = term.args
    if x.is_Rational and x > 0:
        yield from _at_a_rational(term, sympy.log(x))
        return
    yield implies(compared(">", x, 0), compared("<=", term, x - 1))
    yield implies(compared(">", x, 1), compared(">", term, 0))
    yield implies(compared(">=", x, 1), compared(">=", term, 0))
    powers = [
        factor.as_base_exp() if factor.is_Pow else (factor, 1) for factor in x.as_ordered_factors()
    ]
    if powers != [(x, 1)] and not x.is_Rational and all(base != -1 for base, _ in powers):
        positive = [compared(">", base, 0) for base, _ in powers]
        yield implies(positive, equal(term, sum(power * Log(base) for base, power in powers)))


def of_exp(term: Term) -> Iterator[Claim]:
    (x,) = term.args
    yield compared(">", term, 0)
    yield equal(Log(term), x)  # with the tangent of ln, this gives exp x ≥ 1 + x
    if x.is_Rational and abs(x) <= 1000:
        yield from _at_a_rational(term, sympy.exp(x))
    if x.is_Add:
        yield equal(term, sympy.Mul(*map(Exp, x.args)))
    if isinstance(x, Log):
        yield implies(compared(">", x.args[0], 0), equal(term, x.args[0]))
