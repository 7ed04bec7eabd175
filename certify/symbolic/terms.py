"""The language of statements: sympy terms, with functions that never simplify behind our back."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean
from sympy.printing.precedence import PRECEDENCE

Term = Any  # a sympy expression, an int or a Fraction
Claim = Any  # a comparison of terms, or a logical combination of claims; a list means "and"
_HIGHEST_POWER = 100
UNDEFINED_POWER = sympy.Function("undefined power")  # x^y for x ≤ 0, of which nothing is known


class Unproved(Exception):
    """A step is false or malformed, or the facts at hand are not enough to show it."""


class _Opaque(sympy.Function):  # type: ignore[misc]
    is_number = False  # or sympy would compare it in floats
    is_commutative = True


class Root(_Opaque):
    def fdiff(self, argindex: int = 1) -> Term:
        return 1 / (2 * self)


class Log(_Opaque):
    def fdiff(self, argindex: int = 1) -> Term:
        return 1 / self.args[0]


class Exp(_Opaque):
    def fdiff(self, argindex: int = 1) -> Term:
        return self


class Reciprocal(_Opaque):
    """1/x where sympy must not cancel it against x, which may be 0."""

    precedence = PRECEDENCE["Mul"]


class Power(_Opaque):
    """x^y where sympy must not add exponents, since x may not be positive."""

    precedence = PRECEDENCE["Pow"]


class When(_Opaque):
    def _eval_is_integer(self) -> bool | None:
        return all(branch.is_integer for branch in self.args[1:]) or None


class Bound(sympy.Symbol):  # type: ignore[misc]
    """The variable of a sum or of `every`. Its name ends in its height among nested ranges."""


class Ranged:
    """A body with a variable that runs through the whole numbers low..high."""

    args: tuple[Any, ...]

    def at(self, value: Term) -> Any:
        """The body for one value of the variable."""
        return _body_at(self, as_term(value))


@lru_cache(maxsize=1 << 14)
def _body_at(ranged: Term, value: Term) -> Any:
    return substituted(ranged.args[3], {ranged.args[0]: value})


class Total(Ranged, sympy.Expr):  # type: ignore[misc]
    is_number = False
    is_commutative = True

    def _eval_is_integer(self) -> bool | None:
        return self.args[3].is_integer or None


class _Claim(Boolean):  # type: ignore[misc]
    def __bool__(self) -> bool:
        raise Unproved("Python's `and`, `or` and `not` would drop a claim; write a list, | or ~")


class Every(Ranged, _Claim):
    def covers(self, value: Term) -> Claim:
        return All(compared("<=", self.args[1], value), compared("<=", value, self.args[2]))


class All(_Claim):
    """Unlike sympy's And, this keeps the order in which the claims were written."""


class Implies(_Claim):
    pass


class _Symbolic:
    """What the formulas take as their `real`."""

    def sqrt(self, value: Term, /) -> Term:
        return Root(value)

    def ln(self, value: Term, /) -> Term:
        return Log(value)

    def exp(self, value: Term, /) -> Term:
        return Exp(value)

    def min(self, *values: Term) -> Term:
        return sympy.Min(*values, evaluate=False)

    def max(self, *values: Term) -> Term:
        return sympy.Max(*values, evaluate=False)


REAL = _Symbolic()
sqrt, ln, exp, smaller, larger = REAL.sqrt, REAL.ln, REAL.exp, REAL.min, REAL.max


def compared(sign: str, left: Term, right: Term) -> Claim:
    return sympy.Rel(left, right, sign, evaluate=False)


def equal(left: Term, right: Term) -> Claim:
    """Python's `==` compares the shape of two terms; this claims that their values agree."""
    return compared("==", left, right)


def as_claim(claim: Claim) -> Claim:
    if isinstance(claim, list | tuple):
        return as_claim(claim[0]) if len(claim) == 1 else All(*map(as_claim, claim))
    # Python's own True may have come from floats, or from `==`.
    if not isinstance(claim, Boolean) or claim.is_Symbol:
        raise Unproved(f"{claim!r} is no claim; compare symbols with <, <=, >, >= or equal()")
    return claim


def conjuncts(claim: Claim) -> list[Claim]:
    return [x for part in claim.args for x in conjuncts(part)] if type(claim) is All else [claim]


def implies(condition: Claim, consequence: Claim) -> Claim:
    return Implies(as_claim(condition), as_claim(consequence))


def when(condition: Claim, then: Term, otherwise: Term) -> Term:
    return When(as_claim(condition), then, otherwise)


def bound_name(ranged: Term) -> str:
    return str(ranged.args[0].name.rpartition("#")[0])


def ranging(kind: Any, name: str, low: Term, high: Term, body_at: Callable[[Term], Any]) -> Any:
    ends = sympy.sympify(low), sympy.sympify(high)
    if not all(end.is_integer for end in ends):
        raise Unproved(f"the range {low}..{high} needs whole numbers; see Proof.integers")
    # The variable is named last, and above all those inside it, so that none can capture it.
    fresh = sympy.Dummy(integer=True)
    body = sympy.sympify(body_at(fresh))
    heights = [int(inner.name.rpartition("#")[2]) for inner in body.atoms(Bound)]
    variable = Bound(f"{name}#{max(heights, default=0) + 1}", integer=True)
    return kind(variable, *ends, renamed(body, {fresh: variable}))


def _parameter(function: Callable[..., Any]) -> str:
    return next(iter(inspect.signature(function).parameters), "k")


def every(low: Term, high: Term, claim: Callable[[Term], Claim]) -> Claim:
    """The claim holds for each whole number from `low` to `high`, inclusive."""
    return ranging(Every, _parameter(claim), low, high, lambda k: as_claim(claim(k)))


def total(low: Term, high: Term, term: Callable[[Term], Term]) -> Term:
    """The sum over the whole numbers from `low` to `high`, which is 0 if there are none."""
    return ranging(Total, "k" if isinstance(term, type) else _parameter(term), low, high, term)


def product(factors: Iterable[Term]) -> Term:
    """As sympy multiplies, except that x/x stays, since a substitution may have made x 0."""
    flat = [part for factor in factors for part in sympy.Mul.make_args(as_term(factor))]
    powers = [part.as_base_exp() if part.is_Pow else (part, sympy.S.One) for part in flat]
    above = {base for base, power in powers if not power.is_negative}
    return sympy.Mul(
        *(
            Reciprocal(base) ** -power if power.is_negative and base in above else part
            for part, (base, power) in zip(flat, powers, strict=True)
        )
    )


@lru_cache(maxsize=1 << 16, typed=True)
def as_term(value: Term) -> Term:
    """With our functions for sympy's, which would square √x to x even where x is negative."""
    term = sympy.sympify(value)
    if term is sympy.E:
        return Exp(1)
    if term.is_Atom and not (term.is_Rational or term.is_Symbol or isinstance(term, Boolean)):
        raise Unproved(f"{term} is no exact real number; write one such as Fraction(1, 2)")
    parts = [as_term(part) for part in term.args]
    if term.is_Pow and term.exp.is_Rational and abs(term.exp.p) > _HIGHEST_POWER:
        raise Unproved(f"{term}: an exponent may be at most {_HIGHEST_POWER}")
    if term.is_Pow and not term.exp.is_Integer:
        is_root = term.exp.is_Rational and term.exp.q == 2
        return Root(parts[0]) ** term.exp.p if is_root else Power(*parts)
    if isinstance(term, sympy.log | sympy.exp):
        return (Log if isinstance(term, sympy.log) else Exp)(*parts)
    return rebuilt(term, parts)


def rebuilt(term: Term, parts: list[Term]) -> Term:
    """The same operation on other arguments, without a simplification that needs a condition."""
    if all(new is old for new, old in zip(parts, term.args, strict=True)):
        return term
    # sympy's own functions would cancel: it takes |(a − b)/(b − a)| for 1.
    may_cancel = isinstance(term, sympy.Function) and not isinstance(term, _Opaque | AppliedUndef)
    if may_cancel or term.is_Relational or isinstance(term, sympy.Max | sympy.Min):
        return term.func(*parts, evaluate=False)
    if term.is_Pow and term.exp < 0 and parts[0] == 0:
        return Reciprocal(0) ** -term.exp
    return product(parts) if term.is_Mul else term.func(*parts)


def renamed(term: Term, names: Mapping[Term, Term]) -> Term:
    term = as_term(term)
    if not term.args:
        return names.get(term, term)
    return rebuilt(term, [renamed(part, names) for part in term.args])


def substituted(term: Term, values: Mapping[Term, Any]) -> Term:
    """`values` gives a term for a symbol, and a Python function for a sequence."""
    term = as_term(term)
    if not term.args:
        return as_term(values.get(term, term))
    if unknowns(term).isdisjoint(values):
        return term
    if isinstance(term, Ranged):
        variable, low, high, body = term.args
        return ranging(
            type(term),
            bound_name(term),
            substituted(low, values),
            substituted(high, values),
            lambda fresh: substituted(body, {**values, variable: fresh}),
        )
    parts = [substituted(part, values) for part in term.args]
    if isinstance(term, AppliedUndef) and term.func in values:
        return values[term.func](*parts)
    return rebuilt(term, parts)


def sequence_for(sequence: Any, function: Callable[..., Term], within: Claim) -> Any:
    """`function` as a value for `substituted`. It is called once, on symbols of its own.

    Python could answer `k == 0` differently for two ways to write one number.
    """
    calls = [call.args for call in within.atoms(AppliedUndef) if call.func == sequence]
    if len({len(arguments) for arguments in calls}) > 1:
        raise Unproved(f"{sequence} must always take the same number of arguments")
    places = [
        sympy.Dummy(integer=True) if all(x.is_integer for x in column) else sympy.Dummy()
        for column in zip(*calls, strict=True)
    ]
    body = as_term(function(*places))
    if sequence(*places).is_integer and not body.is_integer:
        raise Unproved(f"{sequence} stands for whole numbers, and {body} may not be one")
    return lambda *arguments: substituted(body, dict(zip(places, arguments, strict=True)))


def negated(claim: Claim) -> Claim:
    """Unlike `~`, this leaves sympy nothing to decide."""
    return sympy.Not(All(claim))


def domain(term: Term) -> list[Claim]:
    """What must hold for a term or a claim to have a value, with no 1/0, ln 0 or √−1 in it."""

    def provided(condition: Claim, inner: Term) -> list[Claim]:
        return [Implies(condition, All(*needs))] if (needs := domain(inner)) else []

    term = as_term(term)
    if isinstance(term, Implies | sympy.Implies):
        return provided(*term.args)
    if isinstance(term, When):
        test, then, otherwise = term.args
        return [*domain(test), *provided(test, then), *provided(negated(test), otherwise)]
    parts = term.args[:3] if isinstance(term, Ranged) else term.args
    found = [need for part in parts for need in domain(part)]
    if isinstance(term, Ranged) and (needs := domain(term.args[3])):
        found.append(Every(*parts, All(*needs)))
    if isinstance(term, Root | Log | Power):
        found.append(compared(">=" if isinstance(term, Root) else ">", parts[0], 0))
    if isinstance(term, Reciprocal) or (term.is_Pow and term.exp < 0):
        found.append(compared("!=", parts[0], 0))
    return list(dict.fromkeys(found))


@lru_cache(maxsize=1 << 16)
def unknowns(term: Term) -> frozenset[Any]:
    """The symbols that are free in a term, and the sequences that it uses."""
    if term.is_Symbol:
        return frozenset([term])
    found = frozenset[Any]().union(*map(unknowns, term.args))
    if isinstance(term, Ranged):
        return found - {term.args[0]}
    return found | {term.func} if isinstance(term, AppliedUndef) else found


def spelled_out(term: Term) -> Term:
    """A power, |x|, max, min or ceiling in simpler terms. Any other term stays as it is."""
    term = as_term(term)
    if isinstance(term, Power):
        base, exponent = term.args
        undefined = UNDEFINED_POWER(base, exponent)
        return When(compared(">", base, 0), Exp(product([exponent, Log(base)])), undefined)
    if isinstance(term, sympy.Abs):
        return When(compared(">=", term.args[0], 0), term.args[0], -term.args[0])
    if isinstance(term, sympy.Max | sympy.Min):
        first, rest = term.args[0], term.func(*term.args[1:], evaluate=False)
        return When(
            compared(">=" if isinstance(term, sympy.Max) else "<=", first, rest), first, rest
        )
    if isinstance(term, sympy.ceiling):
        return -sympy.floor(-term.args[0], evaluate=False)
    return term
