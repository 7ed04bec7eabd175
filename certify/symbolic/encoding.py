"""Terms as z3 reads them: polynomials in variables that stand for whatever is not + − ×.

This only rewrites, and decides nothing. Equal terms should come out alike, so a root is split
into its factors and a divisor is cleared, wherever z3 confirms the signs that this needs.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import product as combinations
from math import isqrt, lcm
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from certify.symbolic import axioms
from certify.symbolic import polynomial as poly
from certify.symbolic.polynomial import Polynomial
from certify.symbolic.printing import text
from certify.symbolic.solver import Formula, Problem, joined
from certify.symbolic.terms import (
    Bound,
    Claim,
    Exp,
    Log,
    Reciprocal,
    Root,
    Term,
    Total,
    Unproved,
    When,
    compared,
    product,
    ranging,
    renamed,
    spelled_out,
    unknowns,
)

_ONE = poly.constant(1)
_SIGNS = {sign: f"({sign} {{}} 0)" for sign in ("<", "<=", ">=", ">")}
_SIGNS |= {"==": "(= {} 0)", "!=": "(not (= {} 0))"}
_WHOLE_SIGNS = {"<": "(<= {} (- 1))", ">": "(>= {} 1)"}


@dataclass(frozen=True)
class _Rising:
    """An occurrence of √, ln or exp."""

    function: str
    argument: Polynomial
    value: Polynomial


class Encoding:
    """The variables of one scope. `formula` encodes a claim that occurs inside a term."""

    def __init__(self, problem: Problem, formula: Callable[[Claim], Formula]) -> None:
        self.problem, self.formula = problem, formula
        self.terms: dict[Term, Polynomial] = {}
        self.numbers: dict[Hashable, int] = {}
        self.radicands: dict[int, Polynomial] = {}
        self.squares: dict[int, Polynomial] = {}  # of the roots that are known to be defined
        self.divisors: dict[int, Polynomial] = {}  # of the inverses that are known to be positive
        self.rising: list[_Rising] = []
        self.doubts = 0  # how often a sign was wanted and not known

    def _variable(
        self, key: Hashable, is_whole: bool = False, inside: Iterable[Formula] = ()
    ) -> tuple[int, bool]:
        """Its number, and whether it is new."""
        if is_new := key not in self.numbers:
            self.numbers[key] = self.problem.variable(is_whole, inside)
        return self.numbers[key], is_new

    def _applied(
        self, function: Hashable, arguments: list[Polynomial], is_whole: bool = False
    ) -> tuple[int, bool]:
        key = (function, *map(poly.key, arguments))
        if key in self.numbers:
            return self.numbers[key], False
        written = [self.written(argument) for argument in arguments]
        is_arithmetic = isinstance(function, str)
        number, _ = self._variable(key, is_whole, written if is_arithmetic else ())
        self.problem.apply(number, function, written)
        return number, True

    def written(self, value: Polynomial) -> Formula:
        parts, used = [], []
        for monomial, factor in sorted(value.items()):
            number = f"(/ {abs(factor.numerator)} {factor.denominator})"
            number = str(abs(factor)) if factor.denominator == 1 else number
            number = f"(- {number})" if factor < 0 else number
            if monomial:
                used.append(self.problem.product(monomial))
            parts.append(f"(* {number} v{used[-1]})" if monomial else number)
        whole = f"(+ 0 {' '.join(parts)})" if parts else "0"
        return Formula(whole, frozenset(used))

    def _plainly(self, value: Polynomial, sign: str) -> Formula:
        value = poly.scaled(value, lcm(*(factor.denominator for factor in value.values())))
        written = self.written(value)
        if all(self.problem.is_whole(number) for monomial in value for number in monomial):
            self.problem.tell(written.inside("(or (<= {0} (- 1)) (= {0} 0) (>= {0} 1))").text)
            return written.inside(_WHOLE_SIGNS.get(sign, _SIGNS[sign]))
        return written.inside(_SIGNS[sign])

    def compares(self, value: Polynomial, sign: str) -> Formula:
        """The claim that `value` has this sign, both as it stands and with its divisors cleared."""
        plain, top = self._plainly(value, sign), self._quotient(value)[0]
        if top is value:
            return plain
        cleared = self._plainly(top, sign)
        self.problem.tell(f"(= {plain.text} {cleared.text})")
        return cleared

    def _is(self, value: Polynomial, sign: str) -> bool:
        return self.problem.is_evident(self.compares(value, sign))

    def _law(self, conditions: Iterable[Formula], consequence: Formula) -> None:
        self.problem.axiom(joined("=>", [joined("and", conditions), consequence]))

    def _laws(self, claims: Iterable[Claim]) -> None:
        for claim in claims:
            self.problem.axiom(self.formula(claim))

    def _reduced(self, monomial: poly.Monomial) -> Polynomial:
        """√x·√x is x, and x·(1/x) is 1, where they are known to be defined."""
        for place, number in enumerate(monomial):
            if number in self.squares and number in monomial[place + 1 :]:
                rest = poly.without(monomial, number, number)
                return self.times([{rest: 1}, self.squares[number]])
            if number in self.divisors and len(self.divisors[number]) == 1:
                ((divisor, factor),) = self.divisors[number].items()
                if len(divisor) == 1 and divisor[0] in monomial:
                    rest = poly.without(monomial, number, *divisor)
                    return poly.scaled(self._reduced(rest), Fraction(1, factor))
        return {monomial: 1}

    def times(self, factors: Iterable[Polynomial]) -> Polynomial:
        result = _ONE
        for factor in factors:
            result = poly.times(result, factor)
        return poly.added(poly.scaled(self._reduced(m), factor) for m, factor in result.items())

    def _quotient(self, value: Polynomial) -> tuple[Polynomial, Polynomial]:
        """A top without the known inverses, and a positive bottom."""
        bottom = _ONE
        while inverses := [number for m in value for number in m if number in self.divisors]:
            number = max(inverses)
            divisor = self.divisors[number]
            above = {poly.without(m, number): f for m, f in value.items() if number in m}
            others = {m: f for m, f in value.items() if number not in m}
            value = poly.added([above, self.times([others, divisor])])
            bottom = self.times([bottom, divisor])
        return value, bottom

    def _inverse(self, value: Polynomial) -> Polynomial:
        top, bottom = self._quotient(value)
        if len(top) == 1:
            ((monomial, factor),) = top.items()
            factors = [self._inverse_of_a_factor(poly.variable(number)) for number in monomial]
            return self.times([bottom, poly.constant(Fraction(1, factor)), *factors])
        factor = top[max(top)] if top else Fraction(1)
        inverse = self._inverse_of_a_factor(poly.scaled(top, Fraction(1, factor)))
        return self.times([bottom, poly.constant(Fraction(1, factor)), inverse])

    def _inverse_of_a_factor(self, value: Polynomial) -> Polynomial:
        # These rewritings hold everywhere, if an undefined term is read as 0.
        for number in self.radicands.keys() & {m[0] for m in value if len(m) == 1}:
            if value == poly.variable(number):
                return self.times([value, self._inverse(self.radicands[number])])
        if len(value) > 1 and not self._is(value, ">") and self._is(value, "<"):
            return poly.scaled(self._inverse_of_a_factor(poly.scaled(value, -1)), -1)
        number, is_new = self._applied("inverse", [value])
        result = poly.variable(number)
        if is_new:
            one = self._plainly(poly.minus(poly.times(value, result), _ONE), "==")
            self.problem.define(number, joined("or", [self._plainly(value, "=="), one]))
            for sign in "<>":
                self._law([self._plainly(value, sign)], self._plainly(result, sign))
        if number not in self.divisors:
            if self._is(value, ">"):
                self.divisors[number] = value
            else:
                self.doubts += 1
        return result

    def _rises(self, function: str, argument: Polynomial) -> tuple[int, bool]:
        number, is_new = self._applied(function, [argument])
        if is_new:
            new = _Rising(function, argument, poly.variable(number))
            for old in self.rising:
                if old.function == function:
                    sides = [self.compares(x.argument, ">") for x in (old, new) if function == "ln"]
                    step, rise = (
                        poly.minus(argument, old.argument),
                        poly.minus(new.value, old.value),
                    )
                    alike = [
                        joined("=", [self._plainly(step, sign), self._plainly(rise, sign)])
                        for sign in ("<=", ">=")
                    ]
                    for sign in ("<=", ">="):
                        self.compares(step, sign)  # which tells z3 its form without divisors
                    self._law(sides, joined("and", alike))
            self.rising.append(new)
        return number, is_new

    def _whole_root(self, value: Polynomial) -> Polynomial:
        if value.keys() <= {()} and (square := value.get((), Fraction(0))) >= 0:
            whole = square.numerator * square.denominator
            outside = max(k for k in (*range(1, 30), isqrt(whole) or 1) if whole % (k * k) == 0)
            if (inside := whole // outside**2) <= 1:
                return poly.constant(Fraction(outside * inside, square.denominator))
            if inside != square:
                root = self._whole_root(poly.constant(inside))
                return poly.scaled(root, Fraction(outside, square.denominator))
        number, is_new = self._applied("sqrt", [value])
        root = poly.variable(number)
        if is_new:
            self.radicands[number] = value
            squared = self.compares(poly.minus(poly.times(root, root), value), "==")
            meaning = joined("and", [self._plainly(root, ">="), squared])
            self.problem.define(number, joined("or", [self.compares(value, "<"), meaning]))
            self._law([self.compares(value, ">")], self._plainly(root, ">"))
            self._law([self.compares(value, "==")], self._plainly(root, "=="))
        if number not in self.squares:
            if self._is(value, ">="):
                self.squares[number] = value
            else:
                self.doubts += 1
        return root

    def _root(self, radicand: Term) -> Polynomial:
        factors = sympy.Mul.make_args(radicand)
        powers = [f.args if f.is_Pow else (f, 1) for f in factors]
        if powers == [(radicand, 1)] or any(base.is_negative for base, _ in powers):
            return self._whole_root(self.read(radicand))
        signs = [self.compares(self.read(b), ">=" if k > 0 else ">") for b, k in powers]
        split = self.times(self.read(Root(b) ** k if k % 2 else b ** (k // 2)) for b, k in powers)
        if self.problem.is_evident(joined("and", signs)):
            return split
        self.doubts += 1
        root = self._whole_root(self.read(radicand))
        self._law(signs, self.compares(poly.minus(root, split), "=="))
        return root

    def _total(self, term: Term, unfold: bool = True) -> Polynomial:
        """Sums are linear, and a sum is its last term plus the sum before it."""
        variable, low, high, body = term.args
        ends, parts = [self.read(low), self.read(high)], []
        for factor, core in _summands(body, variable):
            if core == 1:
                count = When(compared(">=", high + 1, low), high - low + 1, 0)
                parts.append(self.times([self.read(factor), self.read(count)]))
                continue
            inner = ranging(Total, "k", low, high, Total(variable, low, high, core).at)
            number, is_new = self._applied(_nameless(inner.args[3]), ends, bool(core.is_integer))
            value, size = poly.variable(number), poly.minus(ends[1], ends[0])
            if is_new:
                self._law([self.compares(size, "<")], self._plainly(value, "=="))
            if unfold and ("unfolded", number) not in self.numbers:
                self.numbers["unfolded", number] = number
                before = self._total(Total(inner.args[0], low, high - 1, inner.args[3]), False)
                rest = poly.minus(value, poly.added([before, self.read(inner.at(high))]))
                unfolded = joined("or", [self.compares(size, "<"), self.compares(rest, "==")])
                self.problem.suppose(unfolded)
            parts.append(self.times([self.read(factor), value]))
        return poly.added(parts)

    def _when(self, term: Term) -> Polynomial:
        condition = self.formula(term.args[0])
        if self.problem.is_evident(condition):
            return self.read(term.args[1])
        if self.problem.is_evident(condition.inside("(not {})")):
            return self.read(term.args[2])
        branches = [self.read(branch) for branch in term.args[1:]]
        inside = [condition, *map(self.written, branches)]
        number, is_new = self._variable(term, bool(term.is_integer), inside)
        if is_new:
            ways = [self.compares(poly.minus(poly.variable(number), b), "==") for b in branches]
            self.problem.define(number, joined("ite", [condition, *ways]))
        return poly.variable(number)

    def read(self, term: Term) -> Polynomial:
        if term in self.terms:
            return self.terms[term]
        doubts, value = self.doubts, self._read(spelled_out(term))
        if doubts == self.doubts:  # otherwise a later fact may allow a better form
            self.terms[term] = value
        return value

    def _read(self, term: Term) -> Polynomial:
        if term.is_Rational:
            return poly.constant(Fraction(term.p, term.q))
        if term.is_Symbol:
            return poly.variable(self._variable(term, bool(term.is_integer))[0])
        if term.is_Add:
            return poly.added(map(self.read, term.args))
        if term.is_Mul:
            return self.times(map(self.read, term.args))
        if term.is_Pow:
            base = self.read(term.base if term.exp > 0 else Reciprocal(term.base))
            return self.times([base] * abs(int(term.exp)))
        if isinstance(term, Reciprocal):
            (divisor,) = term.args
            if divisor.is_Mul:
                return self.times(self.read(1 / factor) for factor in divisor.args)
            return self._inverse(self.read(divisor))
        if isinstance(term, Root):
            return self._root(term.args[0])
        if isinstance(term, Log | Exp):
            is_ln = isinstance(term, Log)
            number, is_new = self._rises("ln" if is_ln else "exp", self.read(term.args[0]))
            self.terms[term] = poly.variable(number)
            self._laws(axioms.of_ln(term) if is_ln else axioms.of_exp(term))
            return poly.variable(number)
        if isinstance(term, AppliedUndef):
            arguments = [self.read(argument) for argument in term.args]
            return poly.variable(self._applied(term.func, arguments, bool(term.is_integer))[0])
        if isinstance(term, sympy.floor):
            value = self.read(term.args[0])
            number, is_new = self._applied("floor", [value], True)
            if is_new:
                rest = poly.minus(value, poly.variable(number))
                ends = [self.compares(rest, ">="), self.compares(poly.minus(rest, _ONE), "<")]
                self.problem.define(number, joined("and", ends))
            return poly.variable(number)
        if isinstance(term, Total):
            return self._total(term)
        if isinstance(term, When):
            return self._when(term)
        raise Unproved(
            f"{text(term)} is not built from exact numbers and the functions of certify.symbolic"
        )


def _summands(term: Term, variable: Term) -> list[tuple[Term, Term]]:
    """The term as a sum of products: a factor without the variable, and a core with it."""
    if variable not in unknowns(term):
        return [(term, sympy.S.One)]
    if term.is_Add:
        return [pair for part in term.args for pair in _summands(part, variable)]
    if term.is_Mul or (term.is_Pow and term.exp > 0):
        factors = term.args if term.is_Mul else [term.base] * int(term.exp)
        return [
            (product(pair[0] for pair in pairs), product(pair[1] for pair in pairs))
            for pairs in combinations(*(_summands(factor, variable) for factor in factors))
        ]
    return [(sympy.S.One, term)]


def _nameless(term: Term) -> Any:
    """The same for all terms that differ only in the names of their bound variables."""
    heights = {k: Bound(k.name[k.name.rindex("#") :], integer=True) for k in term.atoms(Bound)}
    return renamed(term, heights)
