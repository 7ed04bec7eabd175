"""Show one claim from what is known. Every method is sound; the cheap ones come first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from certify.symbolic.knowledge import Knowledge
from certify.symbolic.linear import Fact, Origins, implied
from certify.symbolic.polynomial import ONE, Polynomial, of_monomial
from certify.symbolic.products import Signs, by_products


def _reach(known: Knowledge, facts: Sequence[Fact]) -> frozenset[int]:
    """The variables of these facts, and those under their roots and in their divisors."""
    variables = frozenset().union(*(fact.value.variables for fact in facts))
    inner = known.roots | known.reciprocals
    while (wider := variables.union(*(inner[v].variables for v in variables & inner.keys()))) != (
        variables
    ):
        variables = wider
    return variables


def _eliminated(known: Knowledge, equations: list[Fact], facts: list[Fact]) -> list[Fact]:
    """`facts`, after each equation that gives a variable has replaced it; then the equations left.

    So √N takes the place of N, and a claim with roots becomes one about polynomials.
    """
    left = []
    while equations:
        equation, *equations = equations
        terms = equation.value.terms
        alone = [m[0] for m in terms if len(m) == 1 and sum(m[0] in other for other in terms) == 1]
        if not alone:
            left.append(equation)
            continue
        variable = max(alone, key=lambda v: (v not in known.roots, v))
        value: Polynomial = of_monomial(variable) - equation.value.scaled(1 / terms[variable,])
        for group in (equations, left, facts):
            for place, fact in enumerate(group):
                if variable in fact.value.variables:
                    result = fact.value.substituted(variable, value, ONE)
                    group[place] = Fact(result, fact.sign, fact.origins | equation.origins)
    return facts + left


def _attempts(known: Knowledge, goal: Fact, named: Sequence[Fact]) -> Iterator[Origins | None]:
    yield implied(goal, known.facts)
    signs = Signs(known.facts)
    yield signs.by_factors(known.cleared(goal))

    reach = _reach(known, [goal, *named])
    near = [fact for fact in known.facts if known.cleared(fact).value.variables <= reach]
    near += filter(None, (signs.of(of_monomial(variable)) for variable in sorted(reach)))
    equations = [known.cleared(fact) for fact in near if fact.sign == "=="] + [
        Fact(of_monomial(root, root) - known.roots[root], "==")
        for root in sorted(reach & known.roots.keys())
    ]
    plain = _eliminated(known, equations, [known.cleared(f) for f in [goal, *named, *near]])
    plain = list(map(Signs(plain[1:]).reduced, plain))
    target, chosen, others = plain[0], plain[1 : 1 + len(named)], plain[1 + len(named) :]
    others = [fact for fact in others if fact.value.degree]

    def with_target(origins: Origins | None) -> Origins | None:
        return None if origins is None else origins | target.origins

    yield with_target(Signs(others).by_factors(target))
    for in_pairs, rounds in ((False, 1), (True, 1), (False, 2), (True, 2)):
        yield with_target(by_products(target, chosen, others, in_pairs, rounds))
        yield by_products(goal, named, near, in_pairs, rounds)


def derive(known: Knowledge, goal: Fact, named: Sequence[Fact]) -> Origins | None:
    """The claims from which `goal` follows, or None. `named` are known facts that it needs."""
    if goal.sign == "==":
        above = derive(known, replace(goal, sign=">="), named)
        below = None if above is None else derive(known, Fact(-goal.value, ">="), named)
        return None if above is None or below is None else above | below
    return next((found for found in _attempts(known, goal, named) if found is not None), None)
