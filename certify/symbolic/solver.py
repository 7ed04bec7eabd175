"""The questions that z3 decides. Its work is limited by its own count of steps, not by a clock."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import z3

_LINEAR_WORK = 2_000_000
_SIGNS = (">", ">=", "<", "<=")
_METHODS = {
    "smt": "(then simplify propagate-values solve-eqs (using-params smt :arith.nl.nra false))",
    "nlsat": "qfnra-nlsat",
}

# Which facts z3 gets, its method, and its limit of work. It does better with fewer facts, so it
# starts with those about the claim's own terms, and then those about the claim's unknowns.
Attempts = tuple[tuple[str, str, int], ...]
AT_ONCE: Attempts = (("own", "nlsat", 20_000),)
QUICK: Attempts = (
    ("own", "nlsat", 20_000),
    ("own", "smt", 10_000),
    ("near", "nlsat", 20_000),
    ("all", "smt", 50_000),
)
HARD: Attempts = (
    ("own", "nlsat", 300_000),
    ("near", "smt", 100_000),
    ("near", "nlsat", 300_000),
    ("all", "nlsat", 100_000),
    ("all", "smt", 200_000),
)


@dataclass(frozen=True)
class Formula:
    """A term or a claim in SMT-LIB, with the numbers of the variables that it names."""

    text: str
    variables: frozenset[int]

    def inside(self, form: str) -> "Formula":
        return Formula(form.format(self.text), self.variables)


def joined(operator: str, parts: Iterable[Formula]) -> Formula:
    parts = list(parts)
    if not parts:
        return Formula("true" if operator == "and" else "false", frozenset())
    variables = frozenset[int]().union(*(part.variables for part in parts))
    return Formula(f"({operator} {' '.join(part.text for part in parts)})", variables)


@dataclass(frozen=True)
class _Variable:
    sort: str
    factors: tuple[int, ...]  # if it stands for a product
    unknowns: frozenset[int]  # the symbols and the sequences' values that it is a function of


class _Running:
    """A solver for linear claims, which gets its commands only when it is asked something."""

    def __init__(self) -> None:
        self._context: z3.Context | None = None
        self._sent = 0
        self.commands = [
            f"(set-option :rlimit {_LINEAR_WORK})",
            "(set-option :smt.arith.solver 2)",
            "(push)",
        ]

    def refutes(self, claim: str) -> bool:
        self._context = self._context or z3.Context()
        new, self._sent = self.commands[self._sent :], len(self.commands)
        script = "\n".join([*new, f"(push) (assert {claim}) (check-sat) (pop)"])
        return _answer(self._context, script) == "unsat"

    def rest(self) -> None:
        self._context, self._sent = None, 0


class Problem:
    """What is known, in two readings.

    One running solver sees each product as an unknown of the right sign. That is linear, so it is
    quick and settles most steps. The others go to a fresh solver, with true multiplication.
    """

    def __init__(self) -> None:
        self._light, self._full = _Running(), _Running()
        self.variables: list[_Variable] = []
        self.products: dict[tuple[int, ...], int] = {}
        self.functions: dict[Hashable, str] = {}
        self.links: dict[int, Formula] = {}
        self.meanings: dict[int, Formula] = {}
        self.axioms: list[Formula] = []
        self.facts: list[Formula] = []
        self.open: set[str] = set()  # not evident, and not asked again until this is cleared
        self.told: set[str] = set()
        self.settled: set[str] = set()

    def command(self, command: str) -> None:
        self._light.commands.append(command)
        self._full.commands.append(command)

    def rest(self) -> None:
        """Free the solvers' memory, some 40 MB. The next question starts them again."""
        self._light.rest()
        self._full.rest()

    def tell(self, claim: str, *, is_light: bool = True) -> None:
        if claim in self.told:
            return
        self.told.add(claim)
        (self.command if is_light else self._full.commands.append)(f"(assert {claim})")

    def unknowns(self, formulas: Iterable[Formula]) -> frozenset[int]:
        found = (self.variables[number].unknowns for f in formulas for number in f.variables)
        return frozenset[int]().union(*found)

    def _declare(self, sort: str, factors: tuple[int, ...], unknowns: frozenset[int]) -> int:
        self.command(f"(declare-const v{len(self.variables)} Real)")
        self.variables.append(_Variable(sort, factors, unknowns))
        return len(self.variables) - 1

    def variable(self, is_whole: bool, inside: Iterable[Formula] = ()) -> int:
        inside = list(inside)
        unknowns = self.unknowns(inside) if inside else frozenset([len(self.variables)])
        return self._declare("Int" if is_whole else "Real", (), unknowns)

    def is_whole(self, number: int) -> bool:
        return self.variables[number].sort == "Int"

    def product(self, factors: tuple[int, ...]) -> int:
        if len(factors) == 1:
            return factors[0]
        if factors not in self.products:
            unknowns = frozenset[int]().union(*(self.variables[k].unknowns for k in factors))
            sort = "Int" if all(map(self.is_whole, factors)) else "Real"
            number = self.products[factors] = self._declare(sort, factors, unknowns)
            odd = [k for k in dict.fromkeys(factors) if factors.count(k) % 2]
            for k in dict.fromkeys(factors):
                self.tell(f"(=> (<= 0 v{k} 0) (<= 0 v{number} 0))")
            self.tell(f"(=> (and {' '.join(f'(> v{k} 0)' for k in factors)}) (> v{number} 0))")
            self.tell(f"(=> (and true {' '.join(f'(>= v{k} 0)' for k in odd)}) (>= v{number} 0))")
        return self.products[factors]

    def apply(self, number: int, function: Hashable, arguments: list[Formula]) -> None:
        """The variable is a function's value, so equal arguments give equal values."""
        key = function, len(arguments)
        if key not in self.functions:
            name = f"f{len(self.functions)}"
            self.functions[key] = f"(declare-fun {name} ({'Real ' * len(arguments)}) Real)"
            self.command(self.functions[key])
        link = joined(self.functions[key].split()[1], arguments)
        self.links[number] = link.inside(f"(= v{number} {{}})")
        self.tell(self.links[number].text, is_light=False)

    def define(self, number: int, meaning: Formula) -> None:
        self.meanings[number] = meaning
        self.tell(meaning.text)

    def axiom(self, formula: Formula) -> None:
        self.axioms.append(formula)
        self.tell(formula.text)

    def suppose(self, formula: Formula, *, is_light: bool = True) -> None:
        self.facts.append(formula)
        self.settled.add(formula.text)
        self.tell(formula.text, is_light=is_light)

    def _follows_in(self, solver: _Running, claim: Formula) -> bool:
        if claim.text not in self.settled and solver.refutes(f"(not {claim.text})"):
            self.settled.add(claim.text)
        return claim.text in self.settled

    def is_evident(self, claim: Formula) -> bool:
        """A quick test for signs and ranges. It leaves out functions and conditional facts."""
        if claim.text not in self.open and not self._follows_in(self._light, claim):
            self.open.add(claim.text)
        return claim.text in self.settled

    def follows_linearly(self, claim: Formula) -> bool:
        return self._follows_in(self._full, claim)

    def _closure(self, formulas: Iterable[Formula], with_links: bool) -> set[int]:
        found, waiting = set[int](), [number for f in formulas for number in f.variables]
        while waiting:
            if (number := waiting.pop()) not in found:
                found.add(number)
                waiting += self.variables[number].factors
                for table in (self.meanings, self.links if with_links else {}):
                    waiting += table[number].variables if number in table else ()
        return found

    def _plain(self, formulas: Iterable[Formula], with_links: bool) -> set[int]:
        return {k for k in self._closure(formulas, with_links) if not self.variables[k].factors}

    def _is_within(self, formula: Formula, plain: set[int]) -> bool:
        return all(plain.issuperset(self.variables[k].factors or [k]) for k in formula.variables)

    def _script(self, claims: list[Formula], is_real: bool) -> str:
        """With `is_real`, whole numbers and functions are forgotten, which only loses facts."""
        plain = self._plain(claims, not is_real)
        axioms = [axiom for axiom in self.axioms if self._is_within(axiom, plain)]
        numbers = sorted(self._closure(claims + axioms, not is_real))
        lines = [] if is_real else list(self.functions.values())
        for number in numbers:
            variable = self.variables[number]
            sort = "Real" if is_real else variable.sort
            if factors := " ".join(f"v{k}" for k in variable.factors):
                lines.append(f"(define-fun v{number} () {sort} (* {factors}))")
            else:
                lines.append(f"(declare-const v{number} {sort})")
        tables = [self.meanings] if is_real else [self.meanings, self.links]
        known = [table[number] for table in tables for number in numbers if number in table]
        return "\n".join(lines + [f"(assert {f.text})" for f in known + axioms + claims])

    def _signs(self, formulas: list[Formula]) -> Iterator[Formula]:
        for number in sorted(self._plain(formulas, False)):
            signs = (Formula(f"({s} v{number} 0)", frozenset([number])) for s in _SIGNS)
            yield from islice(filter(self.is_evident, signs), 1)

    def follows(self, claim: Formula, reasons: list[Formula], attempts: Attempts) -> bool:
        """Whether the claim follows, with true multiplication."""
        question = [*reasons, claim.inside("(not {})")]
        question += self._signs(question)
        unknowns, plain = self.unknowns(question), self._plain(question, False)
        facts = list(dict.fromkeys(self.facts))
        near = [fact for fact in facts if self.unknowns([fact]) <= unknowns]
        circles = {
            "own": [fact for fact in near if self._is_within(fact, plain)],
            "near": near,
            "all": facts,
        }
        return any(
            _decided(self._script(circles[circle] + question, method == "nlsat"), method, work)
            == "unsat"
            for circle, method, work in attempts
        )


def _answer(context: z3.Context, script: str) -> str:
    return str(z3.Z3_eval_smtlib2_string(context.ref(), script)).strip()


@lru_cache(maxsize=1 << 12)
def _decided(script: str, method: str, work: int) -> str:
    # A fresh context, or the search would depend on the questions that came before.
    question = f"(set-option :rlimit {work}) {script} (check-sat-using {_METHODS[method]})"
    return _answer(z3.Context(), question)
