"""Sparse polynomials with rational coefficients, over numbered variables."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

Monomial = tuple[int, ...]  # its variables in order, each as often as its power
Rational = Any


class Polynomial:
    def __init__(self, terms: Iterable[tuple[Monomial, Rational]] = ()) -> None:
        summed: dict[Monomial, Rational] = {}
        for monomial, coefficient in terms:
            summed[monomial] = summed[monomial] + coefficient if monomial in summed else coefficient
        self.terms = {monomial: value for monomial, value in summed.items() if value}

    @cached_property
    def variables(self) -> frozenset[int]:
        return frozenset(variable for monomial in self.terms for variable in monomial)

    @cached_property
    def degree(self) -> int:
        return max(map(len, self.terms), default=0)

    def __hash__(self) -> int:
        return hash(frozenset(self.terms))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial([*self.terms.items(), *other.terms.items()])

    def __neg__(self) -> Polynomial:
        return self.scaled(-1)

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + -other

    def __mul__(self, other: Polynomial) -> Polynomial:
        return Polynomial(
            (tuple(sorted(left + right)), a * b)
            for left, a in self.terms.items()
            for right, b in other.terms.items()
        )

    def __pow__(self, power: int) -> Polynomial:
        return product([self] * power)

    def scaled(self, factor: Rational) -> Polynomial:
        return Polynomial((monomial, value * factor) for monomial, value in self.terms.items())

    def substituted(self, variable: int, top: Polynomial, bottom: Polynomial) -> Polynomial:
        """With top/bottom for the variable, times the power of `bottom` that clears it."""
        if variable not in self.variables:
            return self
        by_power: dict[int, list[tuple[Monomial, Rational]]] = {}
        for monomial, value in self.terms.items():
            rest = tuple(other for other in monomial if other != variable)
            by_power.setdefault(len(monomial) - len(rest), []).append((rest, value))
        most = max(by_power)
        parts = (Polynomial(ts) * (top**k * bottom ** (most - k)) for k, ts in by_power.items())
        return sum(parts, ZERO)


def constant(numerator: int, denominator: int = 1) -> Polynomial:
    return Polynomial([((), fmpq(numerator, denominator))])


def of_monomial(*variables: int) -> Polynomial:
    return Polynomial([(variables, fmpq(1))])


ZERO, ONE = Polynomial(), constant(1)


def product(factors: Iterable[Polynomial]) -> Polynomial:
    result = ONE
    for factor in factors:
        result *= factor
    return result


@lru_cache(maxsize=4096)
def factored(polynomial: Polynomial) -> tuple[Rational, list[tuple[Polynomial, int]]]:
    """A constant, and the irreducible factors with their powers."""
    if polynomial.degree == 0:
        return polynomial.terms.get((), fmpq(0)), []
    order = sorted(polynomial.variables)
    ring = fmpq_mpoly_ctx.get(("x", len(order)), "lex")
    dense = {tuple(map(m.count, order)): value for m, value in polynomial.terms.items()}
    content, factors = ring.from_dict(dense).factor()

    def sparse(factor: Any) -> Polynomial:
        return Polynomial(
            (tuple(v for v, power in zip(order, powers, strict=True) for _ in range(power)), value)
            for powers, value in factor.to_dict().items()
        )

    return content, [(sparse(factor), int(power)) for factor, power in factors]
