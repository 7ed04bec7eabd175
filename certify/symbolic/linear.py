"""Farkas's lemma, exactly: facts contradict each other if a sum of their multiples is 0 > 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from certify.symbolic.polynomial import ONE, Monomial, Polynomial, Rational

Sign = Literal[">", ">=", "=="]
Origins = frozenset[int]
Row = dict[int, Rational]

_MOST_PIVOTS = 1_500


@dataclass(frozen=True)
class Fact:
    """`value` compares with 0 as `sign` says. `origins` number the claims that it came from."""

    value: Polynomial
    sign: Sign
    origins: Origins = frozenset()

    def __mul__(self, other: "Fact") -> "Fact":
        signs = (self.sign, other.sign)
        sign: Sign = "==" if "==" in signs else ">=" if ">=" in signs else ">"
        return Fact(self.value * other.value, sign, self.origins | other.origins)

    def negated(self) -> "Fact":
        """Of an inequality."""
        return Fact(-self.value, ">=" if self.sign == ">" else ">")


def _usable(facts: Sequence[Fact]) -> Sequence[Fact]:
    """Without the facts that hold a monomial which nothing could cancel."""
    while True:
        above: set[Monomial] = set()
        below: set[Monomial] = set()
        for fact in facts:
            for monomial, value in fact.value.terms.items():
                (above if value > 0 else below).add(monomial)
        free = {m for fact in facts if fact.sign == "==" for m in fact.value.terms}
        cancellable = (above & below) | free
        kept = [fact for fact in facts if cancellable.issuperset(fact.value.terms)]
        if len(kept) == len(facts):
            return kept
        facts = kept


def _pivot(row: Row, column: int, others: Sequence[Row]) -> None:
    scale = row[column]
    for key in row:
        row[key] /= scale
    for other in others:
        if other is not row and (factor := other.get(column)):
            for key, value in row.items():
                if result := other.get(key, 0) - factor * value:
                    other[key] = result
                else:
                    del other[key]


def _multipliers(facts: Sequence[Fact]) -> Row | None:
    """The simplex method on a cone, with Bland's rule: look for a ray that uses a strict fact."""
    by_monomial: dict[Monomial, Row] = {}
    for column, fact in enumerate(facts):
        for monomial, value in fact.value.terms.items():
            by_monomial.setdefault(monomial, {})[column] = value
    rows = sorted(by_monomial.values(), key=len)
    gain: Row = {column: 1 for column, fact in enumerate(facts) if fact.sign == ">"}
    basis: dict[int, Row] = {}
    for only_equations in (True, False):
        while row := next(
            (
                row
                for row in rows
                if any(facts[column].sign == "==" or not only_equations for column in row)
            ),
            None,
        ):
            column = max(row, key=lambda c: (facts[c].sign == "==", -len(facts[c].value.terms)))
            rows = [other for other in rows if other is not row]
            _pivot(row, column, [*rows, *basis.values(), gain])
            basis[column] = row
    for _ in range(_MOST_PIVOTS):
        entering = min((column for column, value in gain.items() if value > 0), default=None)
        if entering is None:
            return None
        ray = {column: -row[entering] for column, row in basis.items() if entering in row}
        blocking = [c for c, value in ray.items() if value < 0 and facts[c].sign != "=="]
        if not blocking:
            return ray | {entering: 1}
        basis[entering] = basis.pop(min(blocking))
        _pivot(basis[entering], entering, [*basis.values(), gain])
    return None


def contradiction(facts: Sequence[Fact]) -> Origins | None:
    """The origins of facts that cannot all hold, if each monomial is read as a variable."""
    facts = _usable([Fact(ONE, ">"), *facts])
    multipliers = _multipliers(facts)
    if multipliers is None:
        return None
    # The search above is not trusted. This check is.
    used = [(facts[column], weight) for column, weight in multipliers.items()]
    is_proof = (
        all(weight > 0 or fact.sign == "==" for fact, weight in used)
        and any(fact.sign == ">" for fact, _ in used)
        and not sum((fact.value.scaled(weight) for fact, weight in used), Polynomial()).terms
    )
    return frozenset().union(*(fact.origins for fact, _ in used)) if is_proof else None


def implied(goal: Fact, facts: Sequence[Fact]) -> Origins | None:
    return contradiction([goal.negated(), *facts])
