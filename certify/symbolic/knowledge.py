"""What is known at one point of a proof, and whether a claim follows from it.

z3 never sees a quantifier. A fact about a whole range is used at the points where the claim, or
another fact, mentions the same sequences. That keeps every question small, and its cost steady.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from typing import Any

import sympy

from certify.symbolic import polynomial as poly
from certify.symbolic.encoding import Encoding
from certify.symbolic.matching import mentions, points
from certify.symbolic.printing import text
from certify.symbolic.solver import AT_ONCE, HARD, QUICK, Formula, Problem, joined
from certify.symbolic.terms import (
    All,
    Claim,
    Every,
    Implies,
    Term,
    Unproved,
    as_term,
    bound_name,
    negated,
    unknowns,
)

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


@dataclass(frozen=True)
class _Rule:
    """A claim about a range, which may be used wherever its switch is on."""

    fact: Every
    switch: Formula


class Knowledge:
    def __init__(self) -> None:
        self.claims: dict[Claim, None] = {}
        self.names: dict[str, Any] = {}
        self._rules: list[_Rule] = []
        self._switches: dict[Every, Formula] = {}
        self._explained: set[tuple[Every, bool]] = set()
        self._doubted: list[Every] = []
        self._instances: dict[tuple[_Rule, Term], Claim] = {}
        self._mentioned: list[Claim] = []
        self._problem = Problem()
        self._encoding = Encoding(self._problem, self._condition)

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Whatever is declared or learned inside is forgotten afterwards."""
        holders = (self, self._problem, self._encoding)
        saved = [
            {
                name: copy(value)
                for name, value in vars(holder).items()
                if isinstance(value, list | dict | set)
            }
            for holder in holders
        ]
        self._problem.command("(push)")
        try:
            yield
        finally:
            self._problem.command("(pop)")
            for holder, values in zip(holders, saved, strict=True):
                vars(holder).update(values)

    def rest(self) -> None:
        self._problem.rest()

    def declare(self, unknown: Any) -> Any:
        if unknown.name in self.names:
            raise Unproved(f"the symbol {unknown.name} is already in use")
        self.names[unknown.name] = unknown
        return unknown

    def arbitrary(self, ranged: Term) -> Term:
        """A new whole number, named after the variable of a range."""
        name = bound_name(ranged)
        while name in self.names:
            name += "′"
        return self.declare(sympy.Symbol(name, integer=True))

    def require_declared(self, term: Term) -> None:
        """Or a stray symbol could later pass for a fresh one."""
        for name in sorted(x.name for x in unknowns(as_term(term)) if self.names.get(x.name) != x):
            raise Unproved(f"the symbol {name} does not belong to this part; see Proof.numbers")

    def _condition(self, claim: Claim) -> Formula:
        """A claim whose truth and falsehood both matter, which a range would not allow."""
        if claim.has(Every):
            raise Unproved(f"the condition {text(claim)} may not speak of a whole range")
        return self._formula(claim, True)

    def _formula(self, claim: Claim, truth: bool) -> Formula:
        """A formula that can be made to hold wherever the claim has this truth value."""
        if claim.is_Relational:
            difference = poly.minus(*map(self._encoding.read, claim.args))
            sign = claim.rel_op if truth else _OPPOSITE[claim.rel_op]
            return self._encoding.compares(difference, sign)
        if claim is sympy.true or claim is sympy.false:
            return joined("and" if bool(claim) == truth else "or", [])
        if isinstance(claim, sympy.Not):
            return self._formula(claim.args[0], not truth)
        if isinstance(claim, All | sympy.And | sympy.Or):
            operator = "or" if isinstance(claim, sympy.Or) == truth else "and"
            return joined(operator, (self._formula(part, truth) for part in claim.args))
        if isinstance(claim, Implies | sympy.Implies):
            sides = zip(claim.args, (not truth, truth), strict=True)
            return joined("or" if truth else "and", (self._formula(*s) for s in sides))
        if isinstance(claim, Every):
            return self._range(claim, truth)
        raise Unproved(f"{text(claim)} is no claim that z3 is given")

    def _switch(self, claim: Every) -> Formula:
        """A formula that is true exactly if the claim is."""
        if claim not in self._switches:
            number = self._problem.variable(False)
            self._switches[claim] = Formula(f"(> v{number} 0)", frozenset([number]))
        return self._switches[claim]

    def _range(self, claim: Every, truth: bool) -> Formula:
        """If it is true it is a rule, and if it is false it has an exception."""
        switch = self._switch(claim)
        if (claim, truth) not in self._explained:
            self._explained.add((claim, truth))
            if truth:
                self._rules.append(_Rule(claim, switch))
            else:
                self._doubted.append(claim)
        return switch if truth else switch.inside("(not {})")

    def _name_exceptions(self) -> None:
        while self._doubted:
            claim, point = self._doubted.pop(), sympy.Dummy(integer=True)
            if not self._problem.is_evident(switch := self._switch(claim)):
                exception = All(claim.covers(point), negated(claim.at(point)))
                self._suppose(exception, (switch.inside("(not {})"),))
                self._mentioned.append(exception)

    def _suppose(self, claim: Claim, conditions: tuple[Formula, ...] = ()) -> None:
        if isinstance(claim, All | sympy.And):
            for part in claim.args:
                self._suppose(part, conditions)
        elif isinstance(claim, Implies) and not claim.args[0].has(Every):
            condition = self._condition(claim.args[0])
            is_met = self._problem.is_evident(condition)
            self._suppose(claim.args[1], conditions if is_met else (*conditions, condition))
        else:
            formula = self._formula(claim, True)
            guarded = joined("=>", [*conditions, formula]) if conditions else formula
            self._problem.suppose(guarded, is_light=not conditions)

    def add(self, claim: Claim) -> None:
        if claim not in self.claims:
            self.require_declared(claim)
            self._suppose(claim)
            self.claims.update(dict.fromkeys([claim, *(claim.args if type(claim) is All else ())]))
            self._mentioned.append(claim)
            self._problem.open.clear()

    def _instantiate(self, claims: Iterable[Claim], *, is_strict: bool = True) -> list[Claim]:
        """Use each rule where these claims mention its sequences. Returns the instances."""
        mentioned, found = mentions(claims) if self._rules else [], []
        for rule in self._rules:  # a rule inside a rule joins the list, and so has its turn
            for point in dict.fromkeys(points(rule.fact, mentioned, is_strict)):
                if (rule, point) not in self._instances:
                    covered = self._condition(rule.fact.covers(point))
                    is_covered = self._problem.is_evident(covered)
                    if not is_covered and self._problem.is_evident(covered.inside("(not {})")):
                        continue
                    instance = self._instances[rule, point] = rule.fact.at(point)
                    conditions = () if self._problem.is_evident(rule.switch) else (rule.switch,)
                    self._suppose(Implies(rule.fact.covers(point), instance), conditions)
                found.append(self._instances[rule, point])
        self._problem.open.clear()
        return found

    def follows_at_once(self, claim: Claim) -> bool:
        return self._problem.follows_linearly(self._condition(claim))

    def follows(self, claim: Claim, reasons: Sequence[Claim] = ()) -> bool:
        """`reasons` are known claims that z3 may have to multiply."""
        self.require_declared(claim)
        if claim in self.claims:
            return True
        if isinstance(claim, All | sympy.And):
            with self.scope():
                for part in claim.args:
                    if not self.follows(part, reasons):
                        return False
                    self.add(part)
            return True
        if isinstance(claim, Every):
            self._instantiate([claim])  # it may be an instance of a larger fact
            if self._problem.follows_linearly(self._switch(claim)):
                return True
        if isinstance(claim, Every | Implies):
            with self.scope():
                if isinstance(claim, Every):
                    point = self.arbitrary(claim)
                    claim = Implies(claim.covers(point), claim.at(point))
                self.add(claim.args[0])
                return self.follows(claim.args[1], [*reasons, claim.args[0]])

        return self._is_derived(claim, reasons)

    def _is_derived(self, claim: Claim, reasons: Sequence[Claim]) -> bool:
        """Each stage uses the rules at more points, and lets z3 work harder."""
        nearby = [claim, *reasons, *self._instantiate([claim, *reasons])]
        goal = self._formula(claim, False).inside("(not {})")
        for stage, attempts in enumerate((AT_ONCE, (), QUICK, (), HARD)):
            if stage:
                self._name_exceptions()
                nearby += self._instantiate([*nearby, *self._mentioned], is_strict=stage < 3)
            if self._problem.follows_linearly(goal):
                return True
            written = [self._condition(reason) for reason in reasons if not reason.has(Every)]
            if attempts and self._problem.follows(goal, written, attempts):
                return True
        return False
