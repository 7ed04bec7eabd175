"""Polynomials with rational coefficients, whose variables are numbered."""

from collections.abc import Iterable
from fractions import Fraction

Monomial = tuple[int, ...]  # its variables in order, each as often as its power
Polynomial = dict[Monomial, Fraction | int]  # an int where it can be, for speed


def constant(value: Fraction | int) -> Polynomial:
    return {(): value.numerator if value.denominator == 1 else value} if value else {}


def variable(number: int) -> Polynomial:
    return {(number,): 1}


def added(polynomials: Iterable[Polynomial]) -> Polynomial:
    result: Polynomial = {}
    for polynomial in polynomials:
        for monomial, factor in polynomial.items():
            result[monomial] = result[monomial] + factor if monomial in result else factor
    return {monomial: factor for monomial, factor in result.items() if factor}


def scaled(polynomial: Polynomial, by: Fraction | int) -> Polynomial:
    return {monomial: factor * by for monomial, factor in polynomial.items() if by}


def minus(left: Polynomial, right: Polynomial) -> Polynomial:
    return added([left, scaled(right, -1)])


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    return added(
        {tuple(sorted(first + second)): a * b for second, b in right.items()}
        for first, a in left.items()
    )


def without(monomial: Monomial, *variables: int) -> Monomial:
    rest = list(monomial)
    for number in variables:
        rest.remove(number)
    return tuple(rest)


def key(polynomial: Polynomial) -> tuple[tuple[Monomial, Fraction | int], ...]:
    return tuple(sorted(polynomial.items()))
