"""The bound of Section B.5: what the honeypot costs."""

from certify.symbolic import Claim, Proof, every, implies, ln, sqrt, statement, total

from .._index import PAPER, scaled
from .theorem_6_1 import adds


@statement(
    "bound-b.5",
    "The honeypot's regret",
    source=PAPER,
)
def honeypot_regret(p: Proof) -> Claim:
    (l_star, h_min, factor, horizon), (tau,) = p.numbers("L* H_min K T"), p.integers("τ")
    (payoff,) = p.sequences("u")
    p.given("The honeypot's payoffs", tau >= 0, every(1, tau, lambda t: payoff(t) >= h_min))
    p.given("The horizon", horizon >= 1)
    p.use(adds, {"a": 0, "b": tau, "v": h_min})
    regret, budget = (
        total(1, tau, lambda t: l_star - payoff(t)),
        factor * sqrt(horizon * ln(horizon)),
    )
    bound = p.show("For any payoffs", regret <= tau * (l_star - h_min))
    short = [h_min >= 0, l_star <= 1, tau <= budget]
    with p.part("The paper's case"):
        p.given("Unit payoffs, and a short honeypot", *short)
        p.use(scaled, tau, l_star - h_min, 1)
        p.show("Each round costs at most 1", regret <= budget)
    return [bound, implies(short, regret <= budget)]
