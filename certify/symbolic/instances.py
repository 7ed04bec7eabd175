"""Numbers for which claims hold: a counterexample, or evidence that hypotheses are consistent.

z3 only proposes them, since it does not know the true values of ln and √. A proposal counts once
every claim has been evaluated at it, with the true functions and with no term undefined.
"""

import operator
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import starmap
from typing import Any

import sympy
import z3
from sympy.core.evalf import PrecisionExhausted
from sympy.core.function import AppliedUndef

from certify.symbolic.terms import (
    UNDEFINED_POWER,
    All,
    Claim,
    Every,
    Exp,
    Implies,
    Log,
    Ranged,
    Reciprocal,
    Root,
    Term,
    Total,
    When,
    compared,
    equal,
    rebuilt,
    spelled_out,
    substituted,
)

LONGEST_RANGE = 4
_PROPOSALS, _WORK, _DRAWS = 12, 300_000, 400
_ROUND = sympy.sympify("[0, 1, 1, 2, 2, 3, 5, 10, 100, 10**4, 10**9, -1, -2, 1/2, 1/10, 9/10, 3/2]")
_ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_TRUE_FUNCTIONS = {Root: sympy.sqrt, Log: sympy.log, Exp: sympy.exp}


class _Undefined(Exception):
    """A term has no value, or a sign is too close to call."""


def _is_unknown(term: Term) -> bool:
    return bool(term.is_Symbol or isinstance(term, AppliedUndef))


def _unrolled(term: Term, length: int, limits: list[Claim]) -> Term:
    """The same without ranges, provided that the limits hold, which keep each range short."""
    term = spelled_out(term)
    if not isinstance(term, Ranged):
        return rebuilt(term, [_unrolled(part, length, limits) for part in term.args])
    low, high = (_unrolled(end, length, limits) for end in term.args[1:3])
    if (high - low).is_Integer and high - low < 30:
        length = int(high - low + 1)
    limits.append(compared("<", high, low + length))
    parts = [
        (compared("<=", low + k, high), _unrolled(term.at(low + k), length, limits))
        for k in range(length)
    ]
    if isinstance(term, Every):
        return All(*(Implies(*part) for part in parts))
    return sympy.Add(*(When(*part, 0) for part in parts))


class _Search:
    def __init__(self, claims: Sequence[Claim]) -> None:
        self.context = z3.Context()
        self.calls: list[Term] = []  # of √, ln and exp, the inner ones first
        self.comparisons: list[Claim] = []
        self.domain: list[Any] = []
        self.applications: dict[Any, list[Term]] = {}
        self.read = cache(self._read)
        self.constraints = [self.read(claim) for claim in claims]

    def number(self, value: Term) -> Any:
        return z3.RealVal(str(value), self.context)

    def _fresh(self, term: Term) -> Any:
        """A variable for a function's value. z3 finds no nonlinear model that holds a function."""
        sort = z3.IntSort if term.is_integer else z3.RealSort
        value = z3.FreshConst(sort(self.context))
        value = z3.ToReal(value) if term.is_integer else value
        earlier = self.applications.setdefault((term.func, len(term.args)), []) if term.args else []
        for other in earlier:
            pairs = [pair for pair in zip(term.args, other.args, strict=True) if pair[0] != pair[1]]
            if not any((a - b).is_Rational for a, b in pairs):
                differ = [self.read(a) != self.read(b) for a, b in pairs]
                self.domain.append(z3.Or(*differ, value == self.read(other)))
        earlier += [] if isinstance(term, Reciprocal) else [term]
        return value

    def _read(self, term: Term) -> Any:
        if term.is_Rational:
            return self.number(term)
        if term is sympy.true or term is sympy.false:
            return z3.BoolVal(bool(term), self.context)
        if term.is_Pow:
            base = self.read(term.base if term.exp > 0 else Reciprocal(term.base))
            return z3.Product([base] * abs(int(term.exp)))
        parts = [self.read(part) for part in term.args]
        if _is_unknown(term):
            return self._fresh(term)
        if term.is_Relational:
            self.comparisons.append(term)
            return _ORDERS[term.rel_op](*parts)
        if isinstance(term, Reciprocal):
            inverse = self._fresh(term)
            self.domain.append(inverse * parts[0] == 1)
            return inverse
        if type(term) in _TRUE_FUNCTIONS:
            x, y = parts[0], self._fresh(term)
            self.calls.append(term)
            self.domain += {
                Root: [x >= 0, y >= 0, (x > 0) == (y > 0), 2 * y <= x + 1, z3.Or(y >= 1, y >= x)],
                Log: [x > 0, y <= x - 1, (x >= 1) == (y >= 0), (x > 1) == (y > 0)],
                Exp: [y > 0, y >= 1 + x, (x <= 0) == (y <= 1)],
            }[type(term)]
            return y
        if isinstance(term, sympy.floor):
            whole = z3.ToReal(z3.FreshConst(z3.IntSort(self.context)))
            self.domain += [whole <= parts[0], parts[0] < whole + 1]
            return whole
        if isinstance(term, All | sympy.And):
            return z3.And(*parts, self.context)
        operations = {sympy.Add: z3.Sum, sympy.Mul: z3.Product, sympy.Or: z3.Or, sympy.Not: z3.Not}
        return {**operations, When: z3.If}.get(type(term), z3.Implies)(*parts)

    def model(self, extra: list[Any]) -> Any:
        for method in ("smt", "qfnra-nlsat"):
            steps = ("simplify", "propagate-values", "solve-eqs", method)
            solver = z3.Then(*steps, ctx=self.context).solver()
            solver.set(rlimit=_WORK)
            solver.add(*self.constraints, *extra)
            if (answer := solver.check()) != z3.unknown:
                return solver.model() if answer == z3.sat else None
        return None

    def learn(self, call: Term, at: Term) -> Any:
        """Tell z3 roughly how a function runs through one point. Returns its value there."""
        true = _TRUE_FUNCTIONS[type(call)](at)
        near = true if true.is_Rational else Fraction(str(true.evalf(9)))
        if not at.is_Rational:
            at = Fraction(str(at.evalf(9)))
        x, y, a, b = self.read(call.args[0]), self.read(call), self.number(at), self.number(near)
        slack = self.number("1/1000000")
        self.domain += [z3.Implies(x >= a, y >= b - slack), z3.Implies(x <= a, y <= b + slack)]
        if isinstance(call, Exp):
            self.domain.append(y >= b * (1 + x - a) - slack)
        elif at > 0:
            self.domain.append(y <= b + (x - a) / (a if isinstance(call, Log) else 2 * b) + slack)
        return y == b


def _sign(value: Term) -> int:
    if not value.is_Rational:
        value = sympy.expand(value)
    try:
        return int(sympy.sign(value if value.is_Rational else value.evalf(30, strict=True)))
    except PrecisionExhausted:
        raise _Undefined from None


class _Point:
    """Exact values for the unknowns, each chosen when it is first needed."""

    def __init__(self, choose: Callable[[Term], Term], equations: Iterable[Claim]) -> None:
        self.choose = choose
        self.values: dict[Term, Term] = {}
        self.value = cache(self._value)
        # Nobody would hit on the x of x = ln 2, so such an equation gives the value.
        for claim in equations:
            for one, other in (claim.args, claim.args[::-1]):
                if _is_unknown(one) and not one.is_integer:
                    with suppress(_Undefined):
                        self.values.setdefault(self._unknown(one), self.value(other))

    def _unknown(self, term: Term) -> Term:
        return term.func(*map(self.value, term.args)) if term.args else term

    def _value(self, term: Term) -> Term:
        if term.is_Rational:
            return term
        if term.func == UNDEFINED_POWER:
            raise _Undefined
        if _is_unknown(term):
            return self.values.setdefault(self._unknown(term), self.choose(term))
        if isinstance(term, When):
            return self.value(term.args[1 if self.holds(term.args[0]) else 2])
        parts = [self.value(part) for part in term.args]
        if isinstance(term, Reciprocal) or (term.is_Pow and term.exp < 0):
            if _sign(parts[0]) == 0:
                raise _Undefined
            return parts[0] ** (parts[1] if term.is_Pow else -1)
        if isinstance(term, Root | Log) and _sign(parts[0]) < isinstance(term, Log):
            raise _Undefined
        if isinstance(term, Exp) and abs(parts[0]) > 1000:
            raise _Undefined
        return _TRUE_FUNCTIONS.get(type(term), term.func)(*parts)

    def holds(self, claim: Claim) -> bool:
        if claim.is_Relational:
            difference = self.value(claim.lhs) - self.value(claim.rhs)
            return bool(_ORDERS[claim.rel_op](_sign(difference), 0))
        if isinstance(claim, Implies | sympy.Implies):
            return not self.holds(claim.args[0]) or self.holds(claim.args[1])
        if isinstance(claim, sympy.Not):
            return not self.holds(claim.args[0])
        if isinstance(claim, All | sympy.And | sympy.Or):
            return (any if isinstance(claim, sympy.Or) else all)(map(self.holds, claim.args))
        return bool(claim)

    def meets(self, claims: Sequence[Claim]) -> bool:
        try:
            return all(map(self.holds, claims))
        except _Undefined:
            return False


class _Proposal(_Point):
    """The point of z3's model."""

    def __init__(self, search: _Search, model: Any) -> None:
        self.search, self.model = search, model
        equations = [claim for claim in search.comparisons if claim.rel_op == "=="]
        super().__init__(self._number, [e for e in equations if z3.is_true(self.modelled(e))])

    def modelled(self, term: Term) -> Any:
        return self.model.eval(self.search.read(term), model_completion=True)

    def _number(self, unknown: Term) -> Term:
        number = self.modelled(unknown)
        if z3.is_algebraic_value(number):
            coefficients = [sympy.Rational(str(c)) for c in reversed(number.poly())]
            return sympy.Poly(coefficients, sympy.Dummy()).real_roots()[number.index() - 1]
        if not z3.is_rational_value(number):
            raise _Undefined
        return sympy.Rational(number.as_string())

    def pins(self) -> Iterator[Any]:
        """Keep the arguments of √, ln and exp as they are, and correct the functions' values."""
        search = self.search
        for call in search.calls:
            try:
                self.value(call)
            except _Undefined:
                continue
            yield search.learn(call, self.value(call.args[0]))
            for unknown in sympy.ordered(call.atoms(sympy.Symbol, AppliedUndef)):
                if self.value(unknown).is_Rational:
                    yield search.read(unknown) == search.number(self.value(unknown))

    def margins(self) -> Iterator[Any]:
        """z3 likes the very edge of an inequality, where a rounded value can mislead it."""
        for claim in self.search.comparisons:
            is_misjudged = z3.is_true(self.modelled(claim)) != self.meets([claim])
            if is_misjudged and claim.rel_op not in ("==", "!="):
                gap = self.search.read(claim.lhs) - self.search.read(claim.rhs)
                yield z3.Or(1000 * gap >= 1, 1000 * gap <= -1)


def _found(claims: list[Claim]) -> dict[Term, Term] | None:
    search = _Search(claims)
    pins: list[Any] = []
    for _ in range(_PROPOSALS):
        model = search.model(search.domain + pins)
        if model is None:
            if not pins:
                return None
            pins = []
            continue
        proposal = _Proposal(search, model)
        if proposal.meets(claims):
            return proposal.values
        pins = [*pins, *proposal.margins()] if pins else list(proposal.pins())
    return None


def _drawn(claims: list[Claim]) -> dict[Term, Term] | None:
    """Try round numbers, which often work where ln and √ mislead z3."""
    draws, wholes = random.Random(0), [number for number in _ROUND if number.is_Integer]
    equations = [claim for claim in claims if isinstance(claim, sympy.Eq)]
    for _ in range(_DRAWS):
        point = _Point(lambda x: draws.choice(wholes if x.is_integer else _ROUND), equations)
        if point.meets(claims):
            return point.values
    return None


def _first_terms(claim: Claim) -> Iterator[Claim]:
    if isinstance(claim, All):
        for part in claim.args:
            yield from _first_terms(part)
    elif isinstance(claim, Every):
        yield compared("<=", *claim.args[1:3])


def numbers_for(claims: Sequence[Claim], *, no_empty_range: bool) -> dict[Term, Term] | None:
    """Values that make all the claims true, or None if the search finds none."""
    equations = [claim.args for claim in claims if isinstance(claim, sympy.Eq)]
    fixed = {x: value for x, value in equations if x.is_Symbol and value.is_Integer}
    claims = [*(substituted(claim, fixed) for claim in claims), *starmap(equal, fixed.items())]
    if no_empty_range:
        claims = [*claims, *_first_terms(All(*claims))]
    lengths = range(1, LONGEST_RANGE + 1) if All(*claims).has(Every, Total) else [1]
    for length in lengths:
        limits: list[Claim] = []
        unrolled = [_unrolled(claim, length, limits) for claim in claims]
        wanted = [*dict.fromkeys(limits), *unrolled]
        if (values := _found(wanted)) is not None:
            return values
    return _drawn(wanted)
