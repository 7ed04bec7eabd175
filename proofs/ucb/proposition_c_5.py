"""Proposition C.5: what a negative average in an experiment refutes."""

from certify.formulas.attack import margin, prefix_total
from certify.symbolic import (
    Claim,
    Erratum,
    Proof,
    Term,
    every,
    statement,
    total,
)

from .._index import (
    PAPER,
)
from ._examples import HORIZON, VALUE, toy_margin, toy_reverting_total


@statement(
    "proposition-c.5",
    "What a negative average refutes",
    source=PAPER,
    errata=(
        Erratum(
            "false",
            "It rests on Theorem 6.1: over all T rounds the difference can be negative although "
            "all three conditions hold.",
        ),
    ),
)
def falsification(p: Proof) -> Claim:
    """Score each seed by its total over rounds 1..τ + Δ, less (τ + Δ)·V. An average of 0 or less
    shows that some seed's margin is not positive."""
    (seeds,), (earned, locked, l_star, value, tau, h_min) = (
        p.integers("S"),
        p.sequences("G Δ L* V τ H_min"),
    )

    def meets(s: Term) -> Claim:
        return [
            earned(s) >= prefix_total(locked(s), l_star(s), tau(s), h_min(s)),
            margin(locked(s), l_star(s), value(s), tau(s), h_min(s)) > 0,
        ]

    def score(s: Term) -> Term:
        return earned(s) - (tau(s) + locked(s)) * value(s)

    p.given(
        "Each seed has Theorem 6.1's total, and a positive margin",
        seeds >= 1,
        every(1, seeds, meets),
    )
    with p.induct(
        "The scores have a positive sum", every(1, seeds, lambda n: total(1, n, score) > 0)
    ):
        pass
    p.example(
        "The toy game at c = 0.2 with no honeypot rounds and T = 200,000: L* > V and the margin is "
        "positive, but the reverting leader's 308 is below T·V, and below half of it",
        VALUE < 1
        and toy_margin("0.2", 0) > 0
        and toy_reverting_total("0.2", 0) < HORIZON * VALUE / 2,
    )
    p.argue("In that example half of T·V is the simulated baseline, since UCB alternates at x_SSE.")
    return total(1, seeds, score) / seeds > 0
