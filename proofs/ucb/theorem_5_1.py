"""Theorem 5.1: the exact length of the lock-in."""

from certify.formulas.ucb import index, mean_after
from certify.symbolic import REAL, Erratum, Proof, equal, statement

from .._index import PAPER, bonus_rises, printed_index
from ._examples import frozen_rival_is_behind, toy_lock_in, toy_switch

FROZEN_RIVALS = Erratum(
    "narrow", "It freezes the rivals at t₀, so it is silent once the honeypot has seen one played."
)


@statement(
    "theorem-5.1",
    "The exact lock-in",
    source=PAPER,
    hypotheses="There is no noise. N*, M* and each rival's μ_j and N_j are the follower's real "
    "state after round τ. From then on the target pays ρ.",
    conclusion="After q locked rounds the follower compares I*(q) with the J_j(q). So Δ is the "
    "first q at which a rival wins that comparison, or T − τ if there is none.",
    errata=(FROZEN_RIVALS,),
)
def lock_in(p: Proof) -> None:
    n_star, m_star, rho, tau, c, rival_mean, rival_count = p.numbers("N* M* ρ τ c μ_j N_j")
    p.given("The state at the switch", n_star >= 1, rival_count >= 1, tau >= 1, c > 0)

    with p.induction(
        "While only the target is played, the state follows the formulas",
        {"q": 0, "t": tau + 1, "N": n_star, "μ": m_star / n_star},
        lambda q, clock, count, mean: [
            q >= 0,
            equal(clock, tau + q + 1),
            equal(count, n_star + q),
            equal(mean, mean_after(n_star, m_star / n_star, q, rho)),
        ],
    ) as trap:
        q, clock, count, mean = trap.state
        trap.to(q + 1, clock + 1, count + 1, mean + (rho - mean) / (n_star + q + 1))

    own = printed_index((m_star + q * rho) / (n_star + q), c, tau + q + 1, n_star + q)
    frozen = printed_index(rival_mean, c, tau + q + 1, rival_count)
    for plays, formula in ((count, n_star + q), (rival_count, rival_count)):
        p.use(bonus_rises, c * c, clock, tau + q + 1, plays, formula)
        p.use(bonus_rises, c * c, tau + q + 1, clock, formula, plays)
    p.show(
        "The indices that the follower compares are I*(q) and J_j(q)",
        equal(index(mean, c * c, clock, count, REAL), own),
        equal(index(rival_mean, c * c, clock, rival_count, REAL), frozen),
    )
    p.argue(
        "The follower plays the largest index, so the induction goes on exactly while I*(q) wins. "
        "Ties go to the lowest action; see `index-ties`."
    )
    p.example(
        "The toy game at c = 0.5 with 1000 honeypot rounds: dominance over a frozen rival fails, "
        "but the real counts are (1000, 2), and Δ = 212",
        not frozen_rival_is_behind("0.5", 1000)
        and toy_switch("0.5", 1000).counts == (1000, 2)
        and toy_lock_in("0.5", 1000) == 212,
    )
