"""Intervals enclose the true value, and stay narrow."""

from fractions import Fraction
from operator import add, mul, sub, truediv

import pytest
from flint import arb, ctx, fmpq
from hypothesis import example, given
from hypothesis import strategies as st

from certify.kernel.interval import Interval, is_positive, reals
from certify.model.errors import Undecided

COARSE = reals(5)
NUMBERS = st.fractions(-1000, 1000, max_denominator=10**6)
POSITIVE = st.fractions(Fraction(1, 10**6), 10**18, max_denominator=10**6)


def ball(value):
    return arb(fmpq(value.numerator, value.denominator))


def spanning(a, b):
    return Interval(COARSE.enclose(min(a, b)).low, COARSE.enclose(max(a, b)).high, COARSE)


@pytest.mark.parametrize("operation", [add, sub, mul, truediv])
@given(ends=st.tuples(NUMBERS, NUMBERS, NUMBERS, NUMBERS))
@example(ends=(-3, -2, 5, 7))
@example(ends=(2, 3, -7, -5))
@example(ends=(-3, -2, -7, -5))
@example(ends=(2, 3, 5, 7))
def test_arithmetic_is_the_rounded_hull_of_the_corners(operation, ends):
    x, y = spanning(*ends[:2]), spanning(*ends[2:])
    if operation is truediv and y.low <= 0 <= y.high:
        with pytest.raises(ZeroDivisionError):
            operation(x, y)
        return
    corners = [operation(a, b) for a in (x.lower, x.upper) for b in (y.lower, y.upper)]
    result, hull = operation(x, y), spanning(min(corners), max(corners))
    assert (result.low, result.high) == (hull.low, hull.high)


@pytest.mark.parametrize("operation", [add, sub, mul, truediv])
@given(a=NUMBERS, b=POSITIVE)
def test_exact_numbers_may_stand_on_either_side(operation, a, b):
    for result in (operation(a, COARSE.enclose(b)), operation(COARSE.enclose(a), b)):
        assert result.lower <= operation(a, b) <= result.upper


@pytest.mark.parametrize("digits", [5, 20])
@given(value=POSITIVE)
@example(value=Fraction(4389142))
@example(value=Fraction(1))
@example(value=1 + Fraction(1, 3 * 10**4))
@example(value=1 - Fraction(1, 3 * 10**5))
def test_ln_and_sqrt_enclose_what_arb_computes(digits, value):
    real = reals(digits)
    root, log = real.sqrt(value), real.ln(value)
    assert root.lower**2 <= value <= root.upper**2
    with ctx.workprec(400):
        assert ball(log.lower) <= ball(value).log() <= ball(log.upper)
    for result in (root, log):
        assert result.upper - result.lower <= (1 + abs(result.upper)) / 10 ** (digits - 2)


def test_the_root_of_an_interval_that_touches_zero():
    root = COARSE.sqrt(spanning(Fraction(-1, 10**9), Fraction(1, 4)))
    assert root.low == 0 and Fraction(1, 2) <= root.upper < Fraction(51, 100)
    assert (COARSE.sqrt(0).low, COARSE.sqrt(0).high) == (0, 0)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("exponent", [100, 2500])
def test_a_sign_is_found_by_raising_the_precision(sign, exponent):
    tiny = Fraction(sign, 10**exponent)
    assert is_positive(lambda real: real.sqrt(2) * real.sqrt(2) - 2 + tiny) == (sign > 0)


def test_zero_is_not_positive_and_a_hidden_zero_is_undecided():
    assert not is_positive(lambda real: real.enclose(0))
    with pytest.raises(Undecided, match="2,560 digits"):
        is_positive(lambda real: real.sqrt(2) * real.sqrt(2) - 2)
