"""Non-linear arithmetic: factor the goal, or multiply facts until a linear sum proves it."""

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement

from certify.symbolic.linear import Fact, Origins, contradiction, implied
from certify.symbolic.polynomial import (
    ONE,
    Monomial,
    Polynomial,
    factored,
    of_monomial,
    product,
)

_MOST_PRODUCTS = 2_500


class Signs:
    """What some facts say of the sign of a monomial, or of a polynomial."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self.facts = facts
        self._variables: dict[int, Fact] = {}
        for fact in facts:
            if fact.sign != "==" and fact.value.degree == 1 == len(fact.value.variables):
                (variable,) = fact.value.variables
                slope, offset = fact.value.terms[variable,], fact.value.terms.get((), 0)
                known = self._variables.get(variable)
                if slope > 0 >= offset and (known is None or known.sign != ">"):
                    sign = ">" if offset < 0 else fact.sign
                    self._variables[variable] = Fact(of_monomial(variable), sign, fact.origins)

    def of_monomial(self, monomial: Monomial) -> Fact | None:
        known = [self._variables.get(variable) for variable in monomial]
        if any(f is None and monomial.count(v) % 2 for v, f in zip(monomial, known, strict=True)):
            return None
        origins = frozenset().union(*(fact.origins for fact in known if fact))
        is_strict = all(fact and fact.sign == ">" for fact in known)
        return Fact(of_monomial(*monomial), ">" if is_strict else ">=", origins)

    def evident(self, value: Polynomial) -> Fact | None:
        """A sum of terms of which none is negative."""
        terms = []
        for monomial, coefficient in value.terms.items():
            if coefficient < 0 or not (term := self.of_monomial(monomial)):
                return None
            terms.append(term)
        origins = frozenset().union(*(term.origins for term in terms))
        return Fact(value, ">" if any(term.sign == ">" for term in terms) else ">=", origins)

    def of(self, value: Polynomial) -> Fact | None:
        """The strongest fact about `value` or its negative that linear arithmetic gives."""
        weak = self.evident(value) or self.evident(-value)
        if weak and weak.sign == ">":
            return weak
        for side in [weak.value] if weak else [value, -value]:
            origins = weak.origins if weak else implied(Fact(side, ">="), self.facts)
            if origins is not None:
                strict = implied(Fact(side, ">"), self.facts)
                return Fact(side, ">=", origins) if strict is None else Fact(side, ">", strict)
        return None

    def by_factors(self, goal: Fact) -> Origins | None:
        content, factors = factored(goal.value)
        known = Fact(ONE, ">" if content else ">=")
        for factor, power in factors:
            if power % 2 == 0 and goal.sign == ">=":
                continue
            if (fact := self.of(factor)) is None:
                return None
            content *= 1 if fact.value == factor else (-1) ** power
            known *= Fact(ONE, fact.sign, fact.origins)
        return known.origins if content >= 0 and goal.sign in (">=", known.sign) else None

    def reduced(self, fact: Fact) -> Fact:
        """Without the factors that are evidently positive."""
        if fact.value.degree < 2:
            return fact
        content, factors = factored(fact.value)
        kept, origins = [], fact.origins
        for factor, power in factors:
            if (known := self.evident(factor)) and known.sign == ">":
                origins |= known.origins
            else:
                kept.append(factor**power)
        return Fact(product(kept).scaled(content), fact.sign, origins)


def _splits(monomial: Monomial) -> Iterator[tuple[Monomial, Monomial]]:
    seen = set()
    for size in range(len(monomial) + 1):
        for places in combinations(range(len(monomial)), size):
            if (part := tuple(monomial[place] for place in places)) not in seen:
                seen.add(part)
                yield part, tuple(v for place, v in enumerate(monomial) if place not in places)


def _multiples(
    facts: Sequence[Fact], wanted: set[Monomial], signs: Signs, rounds: int
) -> list[Fact]:
    """Each fact, times the monomials that make one of its terms meet a wanted one."""
    holders: dict[Monomial, list[int]] = {}
    for number, fact in enumerate(facts):
        for monomial in fact.value.terms:
            if monomial and (len(fact.value.terms) > 1 or fact.sign == "=="):
                holders.setdefault(monomial, []).append(number)
    made: dict[tuple[int, Monomial], Fact] = {(n, ()): fact for n, fact in enumerate(facts)}
    seen: set[Monomial] = set()
    for _ in range(rounds):
        for monomial in sorted(wanted - seen):
            for part, rest in _splits(monomial):
                for number in holders.get(part, []):
                    if (number, rest) not in made and len(made) < _MOST_PRODUCTS:
                        is_equation = facts[number].sign == "=="
                        by = Fact(of_monomial(*rest), "==") if is_equation else None
                        if by := by or signs.of_monomial(rest):
                            made[number, rest] = facts[number] * by
        seen |= wanted
        wanted = {monomial for fact in made.values() for monomial in fact.value.terms}
    return [*made.values(), *filter(None, map(signs.of_monomial, sorted(wanted)))]


def _is_positive_term(fact: Fact) -> bool:
    """Such a fact needs no pairs, because `_multiples` already multiplies by it."""
    return len(fact.value.terms) < 2 and all(value > 0 for value in fact.value.terms.values())


def by_products(
    goal: Fact, named: Sequence[Fact], others: Sequence[Fact], in_pairs: bool, rounds: int
) -> Origins | None:
    facts = list({(f.value, f.sign): f for f in [goal.negated(), *named, *others]}.values())
    signs = Signs(facts)
    wanted = {monomial for fact in [goal, *named] for monomial in fact.value.terms}
    if in_pairs:
        degree = max([2, *map(len, wanted)]) + rounds - 1
        sums = [fact for fact in facts if fact.sign != "==" and not _is_positive_term(fact)]
        facts += [
            left * right
            for left, right in combinations_with_replacement(sums, 2)
            if left.value.degree + right.value.degree <= degree
        ]
    return contradiction(_multiples(facts, wanted, signs, rounds))
