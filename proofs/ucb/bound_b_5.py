"""The bound of Section B.5: what the honeypot costs."""

from certify.formulas.attack import prefix_total
from certify.symbolic import Proof, ln, sqrt, statement

from .._index import PAPER, scaled


@statement(
    "bound-b.5",
    "The honeypot's regret",
    source=PAPER,
    hypotheses="The leader's payoffs lie in [0, 1], and τ ≤ K·√(T ln T).",
    conclusion="Σ (L* − U_L(x_t, y_t)) over rounds 1..τ is at most K·√(T ln T). For any payoffs it "
    "is at most τ·(L* − H_min).",
)
def honeypot_regret(p: Proof) -> None:
    l_star, h_min = p.numbers("L* H_min")
    with p.induction(
        "The regret is at most τ·L* less the honeypot's least total",
        {"τ": 0, "R": 0},
        lambda tau, regret: [
            tau >= 0,
            regret <= tau * l_star - prefix_total(0, l_star, tau, h_min),
        ],
    ) as honeypot:
        tau, regret = honeypot.state
        (payoff,) = p.numbers("u")
        p.given("Whatever the follower plays", payoff >= h_min)
        honeypot.to(tau + 1, regret + l_star - payoff)

    factor, horizon = p.numbers("K T")
    budget = factor * sqrt(horizon * ln(horizon))
    p.given(
        "Unit payoffs, and a short honeypot", h_min >= 0, l_star <= 1, horizon >= 1, tau <= budget
    )
    p.use(scaled, tau, l_star - h_min, 1)
    p.show("Each round costs at most 1", regret <= tau, regret <= budget)
