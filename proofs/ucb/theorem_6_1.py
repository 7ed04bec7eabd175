"""Theorem 6.1: what a positive margin proves."""

from fractions import Fraction

from certify.formulas.attack import margin, prefix_total
from certify.symbolic import Erratum, Proof, equal, statement

from .._index import PAPER
from ._examples import HORIZON, VALUE, toy_margin, toy_reverting_total


@statement(
    "theorem-6.1",
    "A positive margin beats V until the escape",
    source=PAPER,
    hypotheses="Each of rounds 1..τ pays the leader at least H_min, each of the next Δ pays L*, "
    "and the margin Δ·(L* − V) − τ·(V − H_min) is positive.",
    conclusion="The leader earns more than (τ + Δ)·V in rounds 1..τ + Δ. It exceeds T·V if the "
    "later rounds average V, which a UCB follower need not allow; see `whole-horizon`.",
    errata=(
        Erratum(
            "false",
            "It counts V for every round after the escape, but a UCB follower does not "
            "best-respond.",
        ),
    ),
)
def gain_until_the_escape(p: Proof) -> None:
    l_star, h_min, value = p.numbers("L* H_min V")
    with p.induction(
        "The honeypot earns at least H_min a round",
        {"τ": 0, "G₁": 0},
        lambda tau, total: [total >= prefix_total(0, l_star, tau, h_min)],
    ) as honeypot:
        tau, baited = honeypot.state
        (payoff,) = p.numbers("u")
        p.given("Whatever the follower plays", payoff >= h_min)
        honeypot.to(tau + 1, baited + payoff)
    with p.induction(
        "Each locked round adds L*",
        {"Δ": 0, "G": baited},
        lambda locked, total: [total >= prefix_total(locked, l_star, tau, h_min)],
    ) as trap:
        locked, total = trap.state
        trap.to(locked + 1, total + l_star)

    gain = margin(locked, l_star, value, tau, h_min)
    p.show(
        "The margin is the paper's, and is that bound less V for each round",
        equal(gain, locked * (l_star - value) - tau * (value - h_min)),
        equal(gain, prefix_total(locked, l_star, tau, h_min) - (tau + locked) * value),
    )
    p.given("The margin is positive", gain > 0)
    p.show("The leader is ahead at the escape", total > (tau + locked) * value)
    with p.part("The printed conclusion, under the hypothesis that its proof uses"):
        horizon, rest = p.numbers("T G₂")
        p.given("The later rounds average V", rest >= (horizon - tau - locked) * value)
        p.show("Then the leader beats T·V", total + rest > horizon * value)

    p.example(
        "The toy game at c = 0.2 with no honeypot rounds and T = 200,000: the margin is 288/11, "
        "but a leader that reverts to (1/11, 10/11) earns 308 in all, and T·V is above 181,818",
        toy_margin("0.2", 0) == Fraction(288, 11)
        and toy_reverting_total("0.2", 0) == 308
        and HORIZON * VALUE > 181_818,
    )
