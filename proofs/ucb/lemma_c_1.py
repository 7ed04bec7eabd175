"""Lemma C.1: a lock-in that needs no bonus."""

from fractions import Fraction

from certify.formulas.ucb import mean_after
from certify.symbolic import (
    Claim,
    Erratum,
    Proof,
    Term,
    every,
    smaller,
    statement,
)

from .._index import (
    PAPER,
    index_above_mean,
)
from ._examples import TRAP, toy_lock_in, toy_rival_index, toy_switch
from ._process import holds_on, rival_index, trap
from .theorem_5_1 import lock_in

NO_CAP = Erratum("false", "Δ is at most T − τ, and Q is not. Within the horizon the lemma stands.")


@statement(
    "lemma-c.1",
    "The target's mean alone can hold the lock-in",
    source=PAPER,
    errata=(NO_CAP,),
    coq="lemma_c_1",
)
def mean_alone(p: Proof) -> Claim:
    """Δ ≥ min(Q, T − τ). The paper's ρ < Γ(q) < α is not needed."""
    (run, c2, rho), (last,), (gamma,) = trap(p), p.integers("Q"), p.sequences("Γ")
    tau, j = run.start, run.target
    count, sums = run.count(tau, j), run.sum(tau, j)

    def between(q: Term) -> Claim:
        rivals = run.each_rival(lambda k: rival_index(run, c2, k, q) <= gamma(q))
        return [rivals, gamma(q) < (sums + q * rho) / (count + q)]

    p.given("The switch comes in time", tau <= run.end, last >= 0)
    p.given(
        "Γ(q) lies between the rivals' indices and the target's mean", every(0, last - 1, between)
    )
    locked = p.let("Δ", smaller(last, run.end - tau))
    p.show("The target has been played", count >= 1)
    with p.each("The target wins", every(0, locked - 1, lambda q: holds_on(run, c2, rho, q))) as q:
        p.show("At this q", *between(q))
        p.use(index_above_mean, mean_after(count, sums / count, q, rho), c2, tau + q + 1, count + q)
    p.use(lock_in)

    switch, bound = toy_switch("0.2", 1000), Fraction(7, 10)
    p.example(
        "The toy game at c = 0.2 with 1000 honeypot rounds and T = 1500: Γ = 0.7 and Q = 1200 "
        "qualify, but Δ = 498",
        toy_rival_index(switch, 1200).upper < bound < switch.after(0, 1200, TRAP[0]).means[0]
        and toy_lock_in("0.2", 1000, 1500) == 498,
    )
    return run.locked(locked)
