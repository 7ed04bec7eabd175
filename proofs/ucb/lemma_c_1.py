"""Lemma C.1: a lock-in that needs no bonus."""

from fractions import Fraction

from certify.formulas.ucb import index, mean_after
from certify.symbolic import REAL, Erratum, Proof, equal, statement

from .._index import PAPER, index_above_mean
from ._examples import TRAP, rival_index, toy_lock_in, toy_switch

NO_CAP = Erratum("false", "Δ is at most T − τ, and Q is not. Within the horizon the lemma stands.")


@statement(
    "lemma-c.1",
    "The target's mean alone can hold the lock-in",
    source=PAPER,
    hypotheses="For every q < Q, max_j J_j(q) ≤ Γ(q) < (M* + q·ρ)/(N* + q).",
    conclusion="Δ ≥ min(Q, T − τ). The paper's ρ < Γ(q) < α is not needed.",
    errata=(NO_CAP,),
)
def mean_alone(p: Proof) -> None:
    n_star, m_star, rho, tau, c2, q, rival, gamma = p.numbers("N* M* ρ τ c² q J_j Γ")
    p.given("Any q < Q", n_star >= 1, tau >= 1, c2 > 0, q >= 0)
    mean = mean_after(n_star, m_star / n_star, q, rho)
    p.show("The target's mean is the paper's", equal(mean, (m_star + q * rho) / (n_star + q)))
    p.given("Γ lies between a rival's index and that mean", rival <= gamma, gamma < mean)
    p.use(index_above_mean, mean, c2, tau + q + 1, n_star + q)
    p.show("The target leads", index(mean, c2, tau + q + 1, n_star + q, REAL) > rival)
    p.argue("By Theorem 5.1 it is played in each such round that comes before the horizon.")

    switch, bound = toy_switch("0.2", 1000), Fraction(7, 10)
    p.example(
        "The toy game at c = 0.2 with 1000 honeypot rounds and T = 1500: Γ = 0.7 and Q = 1200 "
        "qualify, but Δ = 498",
        rival_index(switch, 1200).upper < bound < switch.after(0, 1200, TRAP[0]).means[0]
        and toy_lock_in("0.2", 1000, 1500) == 498,
    )
