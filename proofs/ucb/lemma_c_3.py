"""Lemma C.3: a closed form for a sure length of the lock-in."""

from fractions import Fraction

from certify.formulas.ucb import index, mean_after
from certify.symbolic import REAL, Proof, equal, statement

from .._index import PAPER, bonus_rises, index_above_mean, scaled
from ._examples import TRAP, rival_index, toy_lock_in, toy_switch
from .lemma_c_1 import NO_CAP


@statement(
    "lemma-c.3",
    "The closed form of the lock-in",
    source=PAPER,
    hypotheses="Γ̄ ≥ max_j J_j(Q), ρ < Γ̄ and Q < (M* − Γ̄·N*)/(Γ̄ − ρ).",
    conclusion="Δ ≥ min(Q, T − τ). The last hypothesis says that the target's mean after Q rounds "
    "is above Γ̄, and every smaller Q meets the hypotheses too.",
    errata=(NO_CAP,),
)
def closed_form(p: Proof) -> None:
    n_star, m_star, rho, tau, c2, last, gamma = p.numbers("N* M* ρ τ c² Q Γ̄")
    p.given("The state at the switch", n_star >= 1, tau >= 1, c2 > 0, last >= 0, rho < gamma)
    threshold = (m_star - gamma * n_star) / (gamma - rho)
    p.show(
        "The mean is above Γ̄ exactly if Q is below the threshold, as the kernel tests it",
        equal(
            (mean_after(n_star, m_star / n_star, last, rho) - gamma) * (n_star + last),
            (threshold - last) * (gamma - rho),
        ),
    )
    p.given("Q is below the threshold", last < threshold)
    q, rival_mean, rival_count = p.numbers("q μ_j N_j")
    p.given("Any q ≤ Q, and any rival", q >= 0, q <= last, rival_count >= 1)
    p.given("Γ̄ covers J_j(Q)", index(rival_mean, c2, tau + last + 1, rival_count, REAL) <= gamma)

    p.show(
        "Clear the divisor",
        last * (gamma - rho) < m_star - gamma * n_star,
        using=[last < threshold],
    )
    p.use(scaled, gamma - rho, q, last)
    mean, clock = mean_after(n_star, m_star / n_star, q, rho), tau + q + 1
    p.show(
        "The mean is above Γ̄ at q",
        mean > gamma,
        using=[q * (gamma - rho) < m_star - gamma * n_star],
    )
    p.use(bonus_rises, c2, clock, tau + last + 1, rival_count, rival_count)
    p.use(index_above_mean, mean, c2, clock, n_star + q)
    rival = index(rival_mean, c2, clock, rival_count, REAL)
    p.show("The target leads", rival <= gamma, index(mean, c2, clock, n_star + q, REAL) > rival)
    p.argue("By Theorem 5.1 it is played in each such round that comes before the horizon.")

    switch, bound = toy_switch("0.2", 1000), Fraction(7, 10)
    p.example(
        "The toy game at c = 0.2 with 1000 honeypot rounds and T = 1500: Γ̄ = 0.7 and Q = 1200 "
        "qualify, but Δ = 498",
        rival_index(switch, 1200).upper < bound
        and switch.counts[0] * (switch.means[0] - bound) / (bound - TRAP[0]) > 1200
        and toy_lock_in("0.2", 1000, 1500) == 498,
    )
