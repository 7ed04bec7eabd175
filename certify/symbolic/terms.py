"""Terms are sympy's rational expressions, with √ and ln that never simplify behind our back."""

import re
from typing import Any

import sympy
from sympy.printing.str import StrPrinter

Term = Any  # a sympy expression, an int or a Fraction
Claim = Any  # `a < b`, `a <= b`, `a > b`, `a >= b` or `equal(a, b)`


class Root(sympy.Function):  # type: ignore[misc]
    is_number = False  # or sympy would compare it in floats

    def fdiff(self, argindex: int = 1) -> Term:
        return 1 / (2 * self)


class Log(sympy.Function):  # type: ignore[misc]
    is_number = False

    def fdiff(self, argindex: int = 1) -> Term:
        return 1 / self.args[0]


class _Symbolic:
    """What the formulas take as their `real`."""

    def sqrt(self, value: Term, /) -> Term:
        return Root(value)

    def ln(self, value: Term, /) -> Term:
        return Log(value)

    def min(self, *values: Term) -> Term:
        return sympy.Min(*values)

    def max(self, *values: Term) -> Term:
        return sympy.Max(*values)


REAL = _Symbolic()
sqrt, ln = REAL.sqrt, REAL.ln


def equal(left: Term, right: Term) -> Claim:
    """Python's `==` compares the shape of two terms; this claims that their values agree."""
    return sympy.Eq(left, right, evaluate=False)


def substituted(claim: Claim, values: dict[Term, Term]) -> Claim:
    if not claim.is_Relational:
        return claim
    return claim.func(claim.lhs.xreplace(values), claim.rhs.xreplace(values), evaluate=False)


class _Printer(StrPrinter):  # type: ignore[misc]
    def _print_Root(self, term: Term) -> str:
        inner = self._print(term.args[0])
        return f"√{inner}" if term.args[0].is_Atom and "/" not in inner else f"√({inner})"

    def _print_Log(self, term: Term) -> str:
        return f"ln({self._print(term.args[0])})"

    def _print_Symbol(self, term: Term) -> str:
        return str(term.name).replace("*", "\0")  # the paper's L* is no product

    def _print_Relational(self, claim: Claim) -> str:
        sign = {"<=": "≤", ">=": "≥", "==": "="}.get(claim.rel_op, claim.rel_op)
        return f"{self._print(claim.lhs)} {sign} {self._print(claim.rhs)}"


def text(term: Term) -> str:
    plain = re.sub(r"\*\*2(?!\d)", "²", _Printer().doprint(term))
    return plain.replace("**", "^").replace("*", "·").replace("-", "−").replace("\0", "*")
