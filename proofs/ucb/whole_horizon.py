"""What a reverting leader is sure to earn in all T rounds."""

from certify.formulas.attack import prefix_total, tail_total
from certify.formulas.noise import unsure_tail_total
from certify.symbolic import (
    REAL,
    Claim,
    Proof,
    equal,
    every,
    implies,
    smaller,
    statement,
    total,
)

from .._index import (
    KERNEL,
    scaled,
)
from .theorem_6_1 import adds


@statement(
    "whole-horizon",
    "The total of a reverting leader",
    source=KERNEL,
)
def reverting_total(p: Proof) -> Claim:
    """The leader plays the exploit until it has seen the escape, and then x_SSE. Their worst
    payoffs are e and s. If only Q ≤ Δ locked rounds are sure, min(s, L*) stands for s."""
    (tau, locked, sure, horizon), (payoff,) = p.integers("τ Δ Q T"), p.sequences("u")
    l_star, h_min, at_escape, later = p.numbers("L* H_min e s")
    escape = tau + locked + 1
    p.given(
        "The phases",
        tau >= 0,
        sure >= 0,
        sure <= locked,
        tau + sure < horizon,
        escape <= horizon + 1,
    )
    p.given("The honeypot", every(1, tau, lambda t: payoff(t) >= h_min))
    p.given("The locked rounds", every(tau + 1, tau + locked, lambda t: payoff(t) >= l_star))
    p.given(
        "The escape", at_escape <= l_star, implies(escape <= horizon, payoff(escape) >= at_escape)
    )
    p.given("The rest", every(escape + 1, horizon, lambda t: payoff(t) >= later))
    p.use(adds, {"a": 0, "b": tau, "v": h_min})
    p.use(adds, {"a": tau, "b": tau + locked, "v": l_star})
    earned, left, least = total(1, horizon, payoff), horizon - tau - locked, smaller(later, l_star)
    exact = prefix_total(locked, l_star, tau, h_min) + tail_total(left, at_escape, later)
    unsure = prefix_total(sure, l_star, tau, h_min) + unsure_tail_total(
        horizon - tau - sure, at_escape, later, l_star, REAL
    )
    with p.part("The follower escapes"):
        p.given("Before the horizon", escape <= horizon)
        p.use(adds, {"a": escape, "b": horizon, "v": later})
        p.use(scaled, locked - sure, least, l_star)
        p.use(scaled, left - 1, least, later)
        p.show("Add up", earned >= exact, earned >= unsure)
    with p.part("It does not"):
        p.given("The lock-in lasts", escape > horizon)
        p.use(scaled, horizon - tau - sure - 1, least, l_star)
        p.show("The last locked round is T", equal(horizon * l_star, (tau + locked) * l_star))
        p.show("Add up", earned >= unsure)
    last = unsure_tail_total(1, at_escape, later, l_star, REAL)
    tight = p.show("With one round left nothing is given away", equal(last, at_escape))
    return [implies(escape <= horizon, earned >= exact), earned >= unsure, tight]
