"""Theorem B.2: the lock-in on the event E_δ."""

from fractions import Fraction

from certify.formulas.noise import mean_error, radius
from certify.formulas.ucb import index, mean_after
from certify.kernel.interval import is_positive
from certify.symbolic import REAL, Proof, equal, sqrt, statement

from .._index import PAPER, printed_index
from ._examples import TRAP, noisy_toy_is_surely_locked
from .theorem_5_1 import FROZEN_RIVALS
from .theorem_b_1 import NOISY_EXAMPLE, paper_radius


def _toy_leads_on_the_event(q: int) -> bool:
    c2, sigma, delta, mean = Fraction(1, 10_000), Fraction(2, 25), Fraction(1, 20), Fraction(1)
    return is_positive(
        lambda real: (
            index(mean_after(1, mean, q, TRAP[0]), c2, q + 3, q + 1, real)
            - index(0, c2, q + 3, 1, real)
            - sum(mean_error(radius(sigma, 2, delta, 1000, real), k, k, real) for k in (q + 1, 1))
        )
    )


@statement(
    "theorem-b.2",
    "The lock-in under noise",
    source=PAPER,
    hypotheses="E_δ holds. M* and each rival's μ_j are the sums and means without noise, at the "
    "switch. The printed inequality holds for every q < Q.",
    conclusion="Δ ≥ min(Q, T − τ). Each q must be covered, because this gap need not fall. "
    "`box-locked` covers a state at the switch that is not known.",
    errata=(FROZEN_RIVALS,),
)
def noisy_lock_in(p: Proof) -> None:
    n_star, m_star, rho, tau, c, rival_mean, count = p.numbers("N* M* ρ τ c μ_j N_j")
    p.given("The state at the switch, and any rival", n_star >= 1, count >= 1, tau >= 1, c > 0)
    with p.induction(
        "While only the target is played, its rewards without noise follow the formula",
        {"q": 0, "M": m_star},
        lambda q, total: [
            q >= 0,
            equal(total / (n_star + q), mean_after(n_star, m_star / n_star, q, rho)),
        ],
    ) as trap:
        q, total = trap.state
        trap.to(q + 1, total + rho)

    plays, clock = n_star + q, tau + q + 1
    r = paper_radius(p, plays)
    seen, rival_seen = p.numbers("μ̂* μ̂_j")
    p.given(
        "On E_δ the observed means are near the true ones",
        seen >= total / plays - mean_error(r, plays, plays, REAL),
        rival_seen <= rival_mean + mean_error(r, count, count, REAL),
    )
    p.given(
        "The printed inequality, at this q",
        printed_index((m_star + q * rho) / plays, c, clock, plays) - r / sqrt(plays)
        > printed_index(rival_mean, c, clock, count) + r / sqrt(count),
    )
    p.show(
        "The errors are r_δ",
        *(equal(mean_error(r, k, k, REAL), r / sqrt(k)) for k in (plays, count)),
    )
    p.show(
        "The target leads",
        index(seen, c * c, clock, plays, REAL) > index(rival_seen, c * c, clock, count, REAL),
    )
    p.argue("So it is played once more, and the induction goes on until Q or the horizon.")
    p.example(NOISY_EXAMPLE, noisy_toy_is_surely_locked())
    p.example(
        "The toy game at c = 0.01, σ = 0.08, δ = 0.05 and T = 1000 with no honeypot rounds: the "
        "inequality holds at q = 2, fails at 3 and 62, and holds again at 63",
        [_toy_leads_on_the_event(q) for q in (2, 3, 62, 63)] == [True, False, False, True],
    )
