"""What a reverting leader is sure to earn in all T rounds."""

from certify.formulas.attack import tail_total
from certify.symbolic import Proof, equal, statement

from .._index import KERNEL, scaled


@statement(
    "whole-horizon",
    "The total of a reverting leader",
    source=KERNEL,
    hypotheses="The leader plays the exploit until it has seen the escape, and then x_SSE. Their "
    "worst payoffs are e ≤ L* and s. After Δ locked rounds, k ≥ 1 rounds are left.",
    conclusion="Those rounds add at least e + (k − 1)·s to Theorem 6.1's τ·H_min + Δ·L*. If Δ is "
    "only a lower bound, that holds with min(s, L*) for s.",
)
def reverting_total(p: Proof) -> None:
    l_star, at_escape, after_escape, first = p.numbers("L* e s u₁")
    p.given("The escape round meets the exploit", first >= at_escape, at_escape <= l_star)
    with p.induction(
        "Each later round adds at least s",
        {"k": 1, "G": first, "worst": at_escape},
        lambda left, total, worst: [
            left >= 1,
            equal(worst, tail_total(left, at_escape, after_escape)),
            total >= worst,
        ],
    ) as tail:
        left, total, worst = tail.state
        (payoff,) = p.numbers("u")
        p.given("Whatever the follower plays", payoff >= after_escape)
        tail.to(left + 1, total + payoff, worst + after_escape)

    least, extra = p.numbers("m d")
    p.given(
        "The lock-in may last d rounds more", extra >= 0, least <= after_escape, least <= l_star
    )
    with p.part("The follower escapes after them"):
        p.use(scaled, extra, least, l_star)
        p.use(scaled, left - 1, least, after_escape)
        p.show(
            "The bound holds", extra * l_star + total >= tail_total(extra + left, at_escape, least)
        )
    with p.part("It never escapes"):
        p.use(scaled, left - 1, least, l_star)
        p.show("The bound holds", left * l_star >= tail_total(left, at_escape, least))
