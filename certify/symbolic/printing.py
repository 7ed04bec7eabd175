"""Terms and claims as a reader would write them."""

import re
from functools import lru_cache

import sympy
from sympy.printing.str import StrPrinter

from certify.symbolic.terms import All, Every, Implies, Term, bound_name, unknowns

_SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}


def _unshadowed(ranged: Term) -> tuple[Term, ...]:
    """Its variable, ends and body, with the variable primed if another symbol has its name."""
    name, taken = bound_name(ranged), {unknown.name for unknown in unknowns(ranged)}
    while name in taken:
        name += "′"
    variable = sympy.Symbol(name, integer=True)
    return variable, *ranged.args[1:3], ranged.at(variable)


class _Printer(StrPrinter):  # type: ignore[misc]
    def _print_Root(self, term: Term) -> str:
        inner = self._print(term.args[0])
        return f"√{inner}" if term.args[0].is_Atom and "/" not in inner else f"√({inner})"

    def _print_Function(self, term: Term) -> str:
        names = {"log": "ln", "Log": "ln", "Exp": "exp", "Reciprocal": "1/"}
        name = names.get(term.func.__name__, term.func.__name__.replace("*", "\0"))
        return f"{name}({self.stringify(term.args, ', ')})"

    def _print_MinMaxBase(self, term: Term) -> str:
        return f"{term.func.__name__.lower()}({self.stringify(term.args, ', ')})"

    def _print_Power(self, term: Term) -> str:
        return str(self._print(sympy.Pow(*term.args, evaluate=False)))

    def _print_When(self, term: Term) -> str:
        return "({1} if {0}, else {2})".format(*map(self._print, term.args))

    def _print_Total(self, term: Term) -> str:
        return "Σ[{} = {}..{}]({})".format(*map(self._print, _unshadowed(term)))

    def _print_Symbol(self, term: Term) -> str:
        return str(term.name).replace("*", "\0")  # the paper's L* is no product

    def _print_Relational(self, claim: Term) -> str:
        sign = _SIGNS.get(claim.rel_op, claim.rel_op)
        return f"{self._print(claim.lhs)} {sign} {self._print(claim.rhs)}"

    def _grouped(self, claim: Term) -> str:
        is_compound = isinstance(claim, All | Every | Implies | sympy.And | sympy.Or)
        return f"({self._print(claim)})" if is_compound else str(self._print(claim))

    def _print_Every(self, claim: Term) -> str:
        return "for {} = {}..{}: {}".format(*map(self._print, _unshadowed(claim)))

    def _print_All(self, claim: Term) -> str:
        return " and ".join(map(self._grouped, claim.args)) or "True"

    _print_And = _print_All

    def _print_Or(self, claim: Term) -> str:
        return " or ".join(map(self._grouped, claim.args))

    def _print_Not(self, claim: Term) -> str:
        return f"not {self._grouped(claim.args[0])}"

    def _print_Implies(self, claim: Term) -> str:
        return "if {} then {}".format(*map(self._grouped, claim.args))


@lru_cache(maxsize=1 << 12)
def text(term: Term) -> str:
    plain = re.sub(r"\*\*2(?!\d)", "²", _Printer().doprint(term))
    return plain.replace("**", "^").replace("*", "·").replace("-", "−").replace("\0", "*")
