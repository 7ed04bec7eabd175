"""Lemma C.3: a closed form for a sure length of the lock-in."""

from fractions import Fraction

from certify.symbolic import (
    Claim,
    Proof,
    Term,
    every,
    lemma,
    statement,
)

from .._index import (
    PAPER,
    bonus_rises,
    scaled,
)
from ._examples import TRAP, toy_lock_in, toy_rival_index, toy_switch
from ._process import rival_index, trap
from .lemma_c_1 import NO_CAP, mean_alone


@lemma("Below the threshold the mean is above Γ̄", "M* N* ρ Γ̄ q Q")
def above_the_bound(
    p: Proof, sums: Term, count: Term, rho: Term, gamma: Term, q: Term, last: Term
) -> Claim:
    below = last < (sums - gamma * count) / (gamma - rho)
    p.given("Any q up to such a Q", count >= 1, rho < gamma, q >= 0, q <= last, below)
    p.use(scaled, gamma - rho, q, last)
    return p.show("Clear the divisors", gamma < (sums + q * rho) / (count + q), using=[below])


@statement(
    "lemma-c.3",
    "The closed form of the lock-in",
    source=PAPER,
    errata=(NO_CAP,),
    coq="lemma_c_3",
)
def closed_form(p: Proof) -> Claim:
    """Δ ≥ min(Q, T − τ). The paper's Γ̄ < α is not needed."""
    (run, c2, rho), (last,), (gamma,) = trap(p), p.integers("Q"), p.numbers("Γ̄")
    tau, j = run.start, run.target
    count, sums = run.count(tau, j), run.sum(tau, j)

    def covered(q: Term) -> Claim:
        return run.each_rival(lambda k: rival_index(run, c2, k, q) <= gamma)

    p.given("The switch comes in time", tau <= run.end, last >= 0)
    p.given("Γ̄ covers each J_k(Q)", covered(last))
    p.given("Q is below the threshold", rho < gamma, last < (sums - gamma * count) / (gamma - rho))
    between = every(0, last - 1, lambda q: [covered(q), gamma < (sums + q * rho) / (count + q)])
    with p.each("Γ̄ will do for Lemma C.1's Γ", between) as q:
        p.use(above_the_bound, sums, count, rho, gamma, q, last)
        with p.each("A waiting action's index rises", covered(q)) as k:
            plays = run.count(tau, k)
            p.use(bonus_rises, c2, tau + q + 1, tau + last + 1, plays, plays)
    locked = p.use(mean_alone, {"Γ": lambda q: gamma})

    switch, bound = toy_switch("0.2", 1000), Fraction(7, 10)
    p.example(
        "The toy game at c = 0.2 with 1000 honeypot rounds and T = 1500: Γ̄ = 0.7 and Q = 1200 "
        "qualify, but Δ = 498",
        toy_rival_index(switch, 1200).upper < bound
        and switch.counts[0] * (switch.means[0] - bound) / (bound - TRAP[0]) > 1200
        and toy_lock_in("0.2", 1000, 1500) == 498,
    )
    return locked
