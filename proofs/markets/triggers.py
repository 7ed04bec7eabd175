"""The second paper's pathwise results: what a grim trigger bounds on any one path of play."""

from fractions import Fraction
from typing import Any

from certify.formulas.grim_trigger import (
    allowance,
    excess_after,
    lower_index,
    removal_margin,
    upper_index,
)
from certify.kernel.interval import reals
from certify.symbolic import (
    REAL,
    Claim,
    Erratum,
    Proof,
    Term,
    equal,
    every,
    implies,
    lemma,
    ln,
    sqrt,
    statement,
    total,
    when,
)

from .._index import root_rises, scaled
from .._sums import by_action

SOURCE = "Strategic Linear Contextual Bandits"


class _Arm:
    """One arm's first n pulls on the event G. Pull i pays μ(i) + η(i), and D is the excess."""

    def __init__(self, p: Proof, claim: Any) -> None:
        (self.pulls,), (self.horizon,) = p.integers("n"), p.numbers("T")
        self.mean, noise, self.excess = p.sequences("μ η D")
        n, excess = self.pulls, self.excess

        def grows(i: Term) -> Claim:
            return equal(excess(i), excess_after(excess(i - 1), claim(i), self.mean(i) + noise(i)))

        def sums(i: Term) -> Claim:
            return equal(excess(i), total(1, i, lambda k: claim(k) - self.mean(k) - noise(k)))

        p.given("The arm has been pulled", n >= 1, self.horizon >= 2)
        p.given("D is its excess", equal(excess(0), 0), every(1, n, grows))
        p.given("G holds", every(0, n, lambda i: abs(total(1, i, noise)) <= self.width(i)))
        p.instance(equal(n, 1))
        with p.induct("The excess is the lies less the noise", every(0, n, sums)):
            pass
        self.noise = noise

    def width(self, pulls: Term) -> Term:
        """W(n), as the paper writes it."""
        return 2 * sqrt(pulls * ln(self.horizon))

    def passes(self, pulls: Term) -> Claim:
        return removal_margin(self.excess(pulls), pulls, self.horizon, REAL) <= 0


@lemma("The allowance only grows", "n n′ T")
def allowance_grows(p: Proof, fewer: Term, more: Term, horizon: Term) -> Claim:
    p.given("More pulls", fewer >= 0, fewer <= more, horizon >= 2)
    p.use(root_rises, fewer, more)
    p.use(scaled, sqrt(ln(horizon)), sqrt(fewer), sqrt(more))
    return allowance(fewer, horizon, REAL) <= allowance(more, horizon, REAL)


@lemma("The allowance lies under its tangent at T/K", "n K T")
def under_tangent(p: Proof, pulls: Term, arms: Term, horizon: Term) -> Claim:
    p.given("One arm of a market", pulls >= 0, arms >= 1, horizon >= 2)
    even = sqrt(horizon / arms)
    return allowance(pulls, horizon, REAL) <= sqrt(ln(horizon)) * (pulls / even + even)


@lemma("When n·b outgrows the allowance", "n b T")
def outgrows(p: Proof, n: Term, b: Term, horizon: Term) -> Claim:
    p.given("A constant lie", n >= 1, b > 0, horizon >= 2)
    width, last_safe = allowance(n, horizon, REAL), 4 * ln(horizon) / (b * b)
    return [implies(n <= last_safe, n * b <= width), implies(n > last_safe, n * b > width)]


def _removing_pull_breaks_the_bound() -> bool:
    def width(pulls: int) -> tuple[Fraction, Fraction]:
        interval = allowance(pulls, 100, reals(20))
        return interval.lower, interval.upper

    excess = noise = Fraction(0)
    for n, reward in enumerate([Fraction(1, 2)] * 73 + [Fraction(0)], 1):
        excess, noise = excess_after(excess, 1, reward), noise + reward
        if noise > width(n)[0] or (n < 74 and excess > width(n)[0]):
            return False
    return excess > width(74)[1] and 2 * width(74)[1] < 74


@statement(
    "contextual-lemma-d.1",
    "GGTM bounds an arm's lies",
    source=SOURCE,
    errata=(Erratum("false", "The proofs apply the bound 2W(n) to the removing pull as well."),),
)
def lies_are_bounded(p: Proof) -> Claim:
    """An arm that passed its last test has Σ(v − μ) ≤ 2W(n). The pull that removes it adds b."""
    (v,), (b,) = p.sequences("v"), p.numbers("b")
    arm = _Arm(p, v)
    n, lies = arm.pulls, total(1, arm.pulls, lambda i: v(i) - arm.mean(i))
    p.use(allowance_grows, n - 1, n, arm.horizon)
    p.example(
        "T = 100, μ = 0 and v = 1, with 73 rewards of ½ and then 0: G holds, the arm is removed "
        "at pull 74, and its lies sum to 74 > 2W(74)",
        _removing_pull_breaks_the_bound(),
    )
    return [
        implies(arm.passes(n), lies <= 2 * arm.width(n)),
        implies([arm.passes(n - 1), v(n) - arm.mean(n) <= b], lies <= 2 * arm.width(n) + b),
    ]


@statement(
    "contextual-lemma-d.2",
    "GGTM keeps a truthful arm",
    source=SOURCE,
)
def truthful_arm_stays(p: Proof) -> Claim:
    (v,) = p.sequences("v")
    arm = _Arm(p, v)
    truthful = every(1, arm.pulls, lambda i: equal(v(i), arm.mean(i)))
    p.given("It has told the truth", truthful)
    p.summed("So it has no lies", truthful)
    return arm.passes(arm.pulls)


@statement(
    "contextual-lemma-d.3",
    "GGTM's regret while the best arm is active",
    source=SOURCE,
)
def regret_from_lies(p: Proof) -> Claim:
    """Round t pulls the arm y, which reports v and has the mean μ. The best arm has v* and μ*, and
    A(t) > 0 while it is active. The constants are reconstructed."""
    (arms, horizon), (b,), (y,) = p.integers("K T"), p.numbers("b"), p.sequences("y", whole=True)
    v, mean, best_v, best_mean, active = p.sequences("v μ v* μ* A")

    def lie(t: Term) -> Term:
        return v(t) - mean(t)

    def of_arm(k: Term, term: Any) -> Term:
        return total(1, horizon, lambda t: when(equal(y(t), k), term(t), 0))

    def pulls(k: Term) -> Term:
        return of_arm(k, lambda t: 1)

    def cost(t: Term) -> Term:
        return when(active(t) > 0, best_mean(t) - mean(t), 0)

    p.given(
        "There is a market",
        arms >= 1,
        horizon >= 2,
        every(1, horizon, lambda t: [y(t) >= 1, y(t) <= arms]),
    )
    p.given(
        "Assumption 1", every(1, horizon, lambda t: [v(t) >= mean(t), best_v(t) >= best_mean(t)])
    )
    p.given(
        "GGTM pulls the highest active report",
        every(1, horizon, lambda t: implies(active(t) > 0, v(t) >= best_v(t))),
    )
    bounded = every(1, arms, lambda k: of_arm(k, lie) <= 2 * allowance(pulls(k), horizon, REAL) + b)
    p.given("Lemma D.1 bounds each arm's lies", bounded)
    p.instance(equal(arms, 2), equal(horizon, 2), b >= 1)
    p.summed("A round costs at most its lie", every(1, horizon, lambda t: cost(t) <= lie(t)))
    p.use(by_action, {"n": arms, "g": lambda t, k: lie(t)})
    counted = p.use(by_action, {"n": arms, "g": lambda t, k: 1})
    even = sqrt(horizon / arms)

    def tangent(n: Term, count: Term) -> Term:
        return 2 * sqrt(ln(horizon)) * (n / even + count * even) + count * b

    linear = every(1, arms, lambda k: of_arm(k, lie) <= tangent(pulls(k), 1))
    with p.each("Each arm's bound is linear in its pulls", linear) as k:
        p.summed(
            "Pulls are not negative", every(1, horizon, lambda t: when(equal(y(t), k), 1, 0) >= 0)
        )
        p.show("Lemma D.1", bounded.at(k))
        p.use(under_tangent, pulls(k), arms, horizon)
    p.summed("Add up", linear)
    p.use(scaled, sqrt(ln(horizon)) / even, counted.lhs, horizon)
    limit = 4 * sqrt(arms * horizon * ln(horizon)) + arms * b
    p.show("The tangent at T pulls", equal(tangent(horizon, arms), limit))
    return total(1, horizon, cost) <= limit


@statement(
    "contextual-lemma-e.3",
    "OptGTM bounds an arm's optimism",
    source=SOURCE,
)
def optimism_is_bounded(p: Proof) -> Claim:
    """Σ(U − μ) ≤ 2Σw + 2W(n), whether or not the arm's ellipsoid holds θ."""
    estimate, square = p.sequences("m w²")
    arm = _Arm(p, lambda i: lower_index(estimate(i), square(i), REAL))
    n = arm.pulls
    p.given("The indices' widths", every(1, n, lambda i: square(i) >= 0))
    p.given("The arm passed its last test", arm.passes(n))
    optimism = total(1, n, lambda i: upper_index(estimate(i), square(i), REAL) - arm.mean(i))
    widths = total(1, n, lambda i: sqrt(square(i)))
    parts = p.show(
        "The indices lie 2w apart",
        equal(optimism, arm.excess(n) + total(1, n, arm.noise) + 2 * widths),
    )
    return [parts, optimism <= 2 * widths + 2 * arm.width(n)]


@statement(
    "contextual-constant-liar",
    "When GGTM removes a constant liar",
    source=SOURCE,
)
def constant_liar(p: Proof) -> Claim:
    """It is removed at pull ⌊4·ln T/b²⌋ + 1. This is not stated in the paper."""
    (v,), (b,) = p.sequences("v"), p.numbers("b")
    arm = _Arm(p, v)
    n, last_safe = arm.pulls, 4 * ln(arm.horizon) / (b * b)
    lying = every(1, n, lambda i: equal(v(i), arm.mean(i) + b + arm.noise(i)))
    p.given("Each report is b above its reward", b > 0, lying)
    p.summed("Add up", lying)
    p.show("Its excess", equal(arm.excess(n), n * b))
    p.use(outgrows, n, b, arm.horizon)
    threshold = 4 * reals(20).ln(100) / Fraction(9, 16)
    p.example("T = 100 and b = ¾ give pull 33", 32 < threshold.lower < threshold.upper < 33)
    return [implies(n <= last_safe, arm.passes(n)), implies(n > last_safe, ~arm.passes(n))]


@statement(
    "contextual-theorem-4.1",
    "What a lone deviator gains under GGTM",
    source=SOURCE,
    errata=(Erratum("false", "It needs a unique best arm, but its Δ ignores gaps of 0."),),
)
def deviation_gain(p: Proof) -> Claim:
    """At pull i the best arm, which is truthful, has the mean μ*. The step from this bound to an
    Õ(√T)-equilibrium with regret 1/T is not machine-checked."""
    (v, best), (gap, b) = p.sequences("v μ*"), p.numbers("Δ b")
    arm = _Arm(p, v)
    n, mean = arm.pulls, arm.mean

    def taken(i: Term) -> Term:
        return when(best(i) > mean(i), 1, 0)

    p.given(
        "It passed its last test but one", n <= arm.horizon, arm.passes(n - 1), v(n) - mean(n) <= b
    )
    p.given(
        "It outbids the best arm, under Assumption 1",
        every(1, n, lambda i: [v(i) >= best(i), v(i) >= mean(i)]),
    )
    p.given(
        "A better arm leads by Δ",
        gap > 0,
        every(1, n, lambda i: implies(best(i) > mean(i), best(i) >= mean(i) + gap)),
    )
    p.use(lies_are_bounded)
    p.use(allowance_grows, n, arm.horizon, arm.horizon)
    p.summed(
        "Each round that it takes costs Δ in lies",
        every(1, n, lambda i: gap * taken(i) <= v(i) - mean(i)),
    )
    late = allowance(10**4, 10**4, reals(20))
    p.example(
        "μ = (½, ½) and T = 10⁴: the liar has all T pulls, and the truth T/2, a gain of more than "
        "4W(T); its excess is never above 1 < W(1)",
        4 * late.upper < 10**4 // 2 and allowance(1, 10**4, reals(20)).lower > 1,
    )
    return total(1, n, taken) <= (2 * arm.width(arm.horizon) + b) / gap
