"""Weak duality: how multipliers prove the optima of Appendix D's three programs."""

from fractions import Fraction

from certify.formulas.attack import lagrangian
from certify.symbolic import (
    Claim,
    Proof,
    Term,
    equal,
    every,
    lemma,
    statement,
    total,
)

from .._index import KERNEL, scaled
from .._sums import bilinear, weighted
from ..ucb._examples import BAIT, TRAP, VALUE


@lemma("A mixture inherits its rows' bound", "")
def mixed(p: Proof) -> Claim:
    (rows, constraints), (x, u, y, s) = p.integers("m n"), p.sequences("x u y s")
    multiplier, bound = p.numbers("λ B")

    def slack(i: Term) -> Term:
        return total(1, constraints, lambda k: y(k) * s(i, k))

    def row(i: Term) -> Term:
        return lagrangian(u(i), multiplier, slack(i))

    p.given(
        "The mixture", rows >= 1, every(1, rows, lambda i: x(i) >= 0), equal(total(1, rows, x), 1)
    )
    p.given("The rows", every(1, rows, lambda i: row(i) <= bound))
    p.use(weighted, {"n": rows, "w": x, "a": row, "b": lambda i: bound})
    p.use(bilinear, {"f": s})
    slacks = total(1, constraints, lambda k: y(k) * total(1, rows, lambda i: x(i) * s(i, k)))
    return total(1, rows, lambda i: x(i) * u(i)) + multiplier * slacks <= bound


@statement(
    "weak-duality",
    "No mixture beats the best row of a Lagrangian",
    source=KERNEL,
)
def weak_duality(p: Proof) -> Claim:
    """Constraint k has the slack s(i, k) in row i. With z = 0 no feasible mixture earns more than
    B, which proves V and the best exploit. With u = 0 and λ = Σy = 1, B bounds the honeypot's lead
    z. The Lagrangian keeps its value when the kernel clears denominators."""
    (rows, constraints), (x, u, y, s) = p.integers("m n"), p.sequences("x u y s")
    multiplier, bound, lead = p.numbers("λ B z")

    def row(i: Term) -> Term:
        return lagrangian(u(i), multiplier, total(1, constraints, lambda k: y(k) * s(i, k)))

    def slack(k: Term) -> Term:
        return total(1, rows, lambda i: x(i) * s(i, k))

    p.given("The multipliers", multiplier >= 0, every(1, constraints, lambda k: y(k) >= 0))
    p.given("No row's Lagrangian is above B", every(1, rows, lambda i: row(i) <= bound))
    p.given(
        "Any mixture", rows >= 1, every(1, rows, lambda i: x(i) >= 0), equal(total(1, rows, x), 1)
    )
    p.given("Its slacks are at least z", every(1, constraints, lambda k: slack(k) >= lead))
    p.use(mixed)
    least = p.use(weighted, {"w": y, "a": lambda k: lead, "b": slack})
    p.use(scaled, multiplier, *least.args)
    earned = total(1, rows, lambda i: x(i) * u(i))

    payoffs, own, slacks = p.numbers("d_L d_λ d_s")
    p.given("Any denominators", payoffs > 0, own > 0, slacks > 0)
    cleared = equal(
        lagrangian(bound * own * slacks, multiplier * payoffs, lead) / (own * slacks * payoffs),
        lagrangian(bound / payoffs, multiplier / own, lead / slacks),
    )
    p.example(
        "In the toy game λ = 10/11 bounds the target's face by V = 10/11",
        max(lagrangian(u, Fraction(10, 11), f[0] - f[1]) for u, f in ((0, BAIT), (1, TRAP)))
        == VALUE,
    )
    return [earned + multiplier * lead * total(1, constraints, y) <= bound, cleared]
