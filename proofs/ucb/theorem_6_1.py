"""Theorem 6.1: what a positive margin proves."""

from fractions import Fraction

from certify.formulas.attack import margin, prefix_total
from certify.symbolic import (
    Claim,
    Erratum,
    Proof,
    equal,
    every,
    implies,
    lemma,
    statement,
    total,
)

from .._index import (
    PAPER,
)
from ._examples import HORIZON, VALUE, toy_margin, toy_reverting_total
from ._process import holds_on, trap
from .theorem_5_1 import lock_in


@lemma("Rounds that each pay at least v add at least v each", "")
def adds(p: Proof) -> Claim:
    (first, last), (least,), (payoff,) = p.integers("a b"), p.numbers("v"), p.sequences("u")
    p.given("The rounds after a", first >= 0, first <= last)
    p.given("Their payoffs", every(first + 1, last, lambda t: payoff(t) >= least))
    sums = every(
        first, last, lambda t: total(1, t, payoff) >= total(1, first, payoff) + (t - first) * least
    )
    with p.induct("Round by round", sums):
        pass
    return sums.at(last)


@statement(
    "theorem-6.1",
    "A positive margin beats V until the escape",
    source=PAPER,
    errata=(
        Erratum(
            "false",
            "It counts V for every round after the escape, but a UCB follower does not "
            "best-respond.",
        ),
    ),
    coq="theorem_6_1",
)
def gain_until_the_escape(p: Proof) -> Claim:
    """With a positive margin the leader earns more than (τ + Δ)·V in rounds 1..τ + Δ. It beats T·V
    if the later rounds average V, which a UCB follower need not allow; see `whole-horizon`."""
    (run, c2, rho), (locked,) = trap(p), p.integers("Δ")
    (payoff, honeypot), (l_star, h_min, value) = p.sequences("u H"), p.numbers("L* H_min V")
    tau, y, escape = run.start, run.played, run.start + locked
    leads = every(0, locked - 1, lambda q: holds_on(run, c2, rho, q))
    p.given("I*(q) beats each J_k(q) for all q < Δ", locked >= 0, escape <= run.end, leads)
    p.given(
        "In rounds 1..τ the leader earns H of the follower's action, and that is at least H_min",
        every(1, tau, lambda t: [y(t) >= 1, y(t) <= run.actions, equal(payoff(t), honeypot(y(t)))]),
        run.each_action(lambda k: honeypot(k) >= h_min),
    )
    p.given("After that the target earns it L*", run.target_pays(payoff, l_star))
    p.use(lock_in)
    p.use(adds, {"a": 0, "b": tau, "v": h_min})
    p.use(adds, {"a": tau, "b": escape, "v": l_star})
    earned, gain = total(1, escape, payoff), margin(locked, l_star, value, tau, h_min)
    least = prefix_total(locked, l_star, tau, h_min)
    p.show("The margin is that bound less V for each round", equal(gain, least - escape * value))
    rest = total(1, run.end, payoff) - earned >= (run.end - escape) * value

    p.example(
        "The toy game at c = 0.2 with no honeypot rounds and T = 200,000: the margin is 288/11, "
        "but a leader that reverts to (1/11, 10/11) earns 308 in all, and T·V is above 181,818",
        toy_margin("0.2", 0) == Fraction(288, 11)
        and toy_reverting_total("0.2", 0) == 308
        and HORIZON * VALUE > 181_818,
    )
    return [
        earned >= least,
        implies(gain > 0, earned > escape * value),
        implies([gain > 0, rest], total(1, run.end, payoff) > run.end * value),
    ]
