"""What is known at one point of a proof, as facts about polynomials.

A symbol, a logarithm, a root and a reciprocal each become a variable. A term is read only once
it is shown to be defined: no divisor is 0, and nothing under a root or a logarithm is negative.
"""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from math import ceil, floor, isqrt

import sympy

from certify.kernel.interval import reals
from certify.symbolic.linear import Fact, Origins, Sign, implied
from certify.symbolic.polynomial import (
    ONE,
    ZERO,
    Polynomial,
    constant,
    factored,
    of_monomial,
    product,
)
from certify.symbolic.products import Signs
from certify.symbolic.terms import Claim, Log, Root, Term, text

_LOG_GRID = 10**4


class Unproved(Exception):
    """A step is false, or the facts at hand are not enough to show it."""


class Knowledge:
    def __init__(self) -> None:
        self.symbols: set[Term] = set()
        self.claims: list[Claim] = []
        self.facts: list[Fact] = []
        self.reciprocals: dict[int, Polynomial] = {}  # variable ↦ its divisor, which is positive
        self.roots: dict[int, Polynomial] = {}  # variable ↦ its square
        self.conditions: set[int] = set()  # the claims that make the terms defined
        self._variables: dict[object, int] = {}
        self._terms: dict[Term, Polynomial] = {}
        self._logs: dict[Term, Polynomial] = {}

    def branch(self) -> Knowledge:
        """A copy, for hypotheses that hold only for a while."""
        other = copy(self)
        other.__dict__ = {name: copy(value) for name, value in vars(self).items()}
        return other

    def holds(self, claim: Claim) -> bool:
        """Whether this very claim is known. Python's own True may have come from floats."""
        return not isinstance(claim, bool) and claim in self.claims

    def add(self, claim: Claim) -> None:
        if not self.holds(claim):
            self.fact(claim)  # reading it may add laws of ln, which take their numbers first
            self.claims.append(claim)
            self.facts.append(self.recalled(claim))

    def recalled(self, claim: Claim) -> Fact:
        """A claim that is known, with its number."""
        return replace(self.fact(claim), origins=frozenset([self.claims.index(claim)]))

    def fact(self, claim: Claim) -> Fact:
        if claim is sympy.true or claim is sympy.false:  # sympy settles a comparison of numbers
            return Fact(ONE if claim else -ONE, ">")
        if getattr(claim, "rel_op", "!=") == "!=":
            raise Unproved(f"{claim!r} is no claim; use <, <=, >, >= or equal()")
        difference = self.read(claim.lhs) - self.read(claim.rhs)
        sign: Sign = claim.rel_op.replace("<", ">")
        return Fact(-difference if "<" in claim.rel_op else difference, sign)

    def read(self, term: Term) -> Polynomial:
        if term not in self._terms:
            self._terms[term] = self._read(term)
        return self._terms[term]

    def _read(self, term: Term) -> Polynomial:
        if term.is_Rational:
            return constant(term.p, term.q)
        if term.is_Symbol:
            if term not in self.symbols:  # or it could later pass for a fresh one
                raise Unproved(f"the symbol {text(term)} does not belong to this part")
            return of_monomial(self._variable(term))
        if term.is_Add:
            return sum(map(self.read, term.args), ZERO)
        if term.is_Mul:
            return product(map(self.read, term.args))
        if term.is_Pow and term.exp.is_Integer:
            base, power = self.read(term.base), int(term.exp)
            return (base if power > 0 else self._reciprocal(base, term.base)) ** abs(power)
        if isinstance(term, Root):
            return self._root(self.read(term.args[0]), term)
        if isinstance(term, Log):
            return self._log(self.read(term.args[0]), term)
        raise Unproved(f"{text(term)} is not built from exact numbers, + − × ÷, sqrt and ln")

    def _variable(self, key: object) -> int:
        return self._variables.setdefault(key, len(self._variables))

    def _quotient(self, value: Polynomial) -> tuple[Polynomial, list[Polynomial]]:
        """A numerator without reciprocals, and the positive factors of its denominator."""
        divisors: list[Polynomial] = []
        for variable in sorted(value.variables & self.reciprocals.keys()):
            divisor = self.reciprocals[variable]
            power = max((monomial.count(variable) for monomial in value.terms), default=0)
            divisors += [divisor] * power
            value = value.substituted(variable, ONE, divisor)
        return value, divisors

    def cleared(self, fact: Fact) -> Fact:
        return replace(fact, value=self._quotient(fact.value)[0])

    def _signed_factors(self, value: Polynomial, term: Term) -> tuple[Fraction, list[Fact]]:
        """A constant and factors that are not negative, whose product is `value`."""
        signs = Signs([*self.facts, *map(self.cleared, self.facts)])
        for content, factors in (factored(value), (1, [(value, 1)])):
            facts: list[Fact] = []
            for factor, power in factors:
                fact = signs.of(factor)
                if fact is None and power % 2:
                    break
                content *= -1 if fact and fact.value != factor and power % 2 else 1
                facts += [fact] * power if fact else [Fact(factor**power, ">=")]
            else:
                self.conditions.update(*(fact.origins for fact in facts))
                return Fraction(int(content.numerator), int(content.denominator)), facts
        raise Unproved(f"the sign of {text(term)} is not known; show it first")

    def _reciprocal(self, value: Polynomial, term: Term) -> Polynomial:
        top, divisors = self._quotient(value)
        content, factors = self._signed_factors(top, term)
        if not content or any(factor.sign != ">" for factor in factors):
            raise Unproved(f"the divisor {text(term)} may be 0")
        result = constant(content.denominator, content.numerator) * product(divisors)
        for factor in factors:
            variable = self._variable(("reciprocal", factor.value))
            if variable not in self.reciprocals:
                self.reciprocals[variable] = factor.value
                self.facts += [factor, Fact(of_monomial(variable), ">", factor.origins)]
            result *= of_monomial(variable)
        return result

    def _root(self, value: Polynomial, term: Term) -> Polynomial:
        top, divisors = self._quotient(value)
        content, factors = self._signed_factors(top, term.args[0])
        if content < 0:
            raise Unproved(f"{text(term)} may be the root of a negative number")
        whole = content.numerator * content.denominator
        if isqrt(whole) ** 2 == whole:
            result = constant(isqrt(whole), content.denominator)
        else:
            result = self._root_of_factors([Fact(constant(whole), ">")])
            result *= constant(1, content.denominator)
        bottom = self._root_of_factors(Fact(divisor, ">") for divisor in divisors)
        return result * self._root_of_factors(factors) * self._reciprocal(bottom, term)

    def _root_of_factors(self, factors: Iterable[Fact]) -> Polynomial:
        result, facts = ONE, list(factors)
        for square, fact in {fact.value: fact for fact in facts}.items():
            pairs, odd = divmod(sum(other.value == square for other in facts), 2)
            result *= square**pairs
            if odd:
                variable = self._variable(("root", square))
                self.roots[variable] = square
                if (sign := Fact(of_monomial(variable), fact.sign, fact.origins)) not in self.facts:
                    self.facts.append(sign)
                result *= of_monomial(variable)
        return result

    def _log(self, value: Polynomial, term: Term) -> Polynomial:
        content, factors = self._signed_factors(self.cleared(Fact(value, ">")).value, term.args[0])
        if content <= 0 or any(factor.sign != ">" for factor in factors):
            raise Unproved(f"{text(term)} may be the logarithm of 0 or less")
        self._terms[term] = of_monomial(self._variable(term))
        self._logs[term] = value
        if term.args[0].is_Rational:
            bounds = reals(20).ln(Fraction(term.args[0].p, term.args[0].q))
            self._law(term >= Fraction(floor(bounds.lower * _LOG_GRID), _LOG_GRID), frozenset())
            self._law(term <= Fraction(ceil(bounds.upper * _LOG_GRID), _LOG_GRID), frozenset())
        self.compare_logs()
        return self._terms[term]

    def _law(self, claim: Claim, origins: Origins) -> None:
        self.conditions |= origins | {len(self.claims)}
        self.add(claim)

    def compare_logs(self) -> None:
        """ln rises, and ln 1 = 0."""
        logs = [(sympy.Integer(0), ONE), *self._logs.items()]
        for (low, small), (high, large) in permutations(logs, 2):
            strong, weak = sympy.Lt(low, high, evaluate=False), sympy.Le(low, high, evaluate=False)
            if strong in self.claims:
                continue
            if (origins := implied(Fact(large - small, ">="), self.facts)) is not None:
                strict = implied(Fact(large - small, ">"), self.facts)
                if strict is not None:
                    self._law(strong, strict)
                elif weak not in self.claims:
                    self._law(weak, origins)
