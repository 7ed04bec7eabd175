"""EXP3 keeps its promise."""

from certify.formulas.exploring import CURVATURE, explored
from certify.formulas.regret import exp3_regret_once, exp3_regret_per_round
from certify.symbolic import (
    REAL,
    Claim,
    Proof,
    Term,
    equal,
    every,
    exp,
    lemma,
    ln,
    statement,
    total,
)

from .._index import KERNEL, scaled
from ..regret.weights import under_parabola


@lemma("What drawing one action adds to the weights' sum, in expectation", "γ n q r")
def one_draw(p: Proof, gamma: Term, n: Term, share: Term, reward: Term) -> Claim:
    p.given("Its share q of the weights", gamma > 0, gamma <= 1, n >= 1, share >= 0)
    p.given("Its scaled reward", reward >= 0, reward <= 1)
    rate = p.let("η", gamma / n)
    p.show("The rate", rate > 0)
    chance = p.let("p", explored(gamma, share, 1 / n))
    kept = (1 - gamma) * share
    p.show("Its chance", kept >= 0, equal(chance, kept + rate), chance > 0)
    y = p.let("y", rate * reward / chance)
    p.show("The exponent", equal(chance * y, rate * reward), rate * reward <= rate, y >= 0, y <= 1)
    p.use(under_parabola, y)
    p.use(scaled, y, kept, chance)
    p.show("Its square", kept * y <= rate, kept * chance >= 0, rate * reward >= 0)
    p.use(scaled, rate * reward, kept * y, rate)
    p.use(scaled, kept * chance, exp(y) - 1, y + CURVATURE * y * y)
    p.show("Expand", equal(kept * chance * y, kept * rate * reward))
    p.show("And", equal(kept * chance * y * y, rate * reward * kept * y))
    return kept * chance * (exp(y) - 1) <= (kept + CURVATURE * rate) * rate * reward


@statement("exp3-round", "How EXP3's weights grow in one round, on average", source=KERNEL)
def one_round(p: Proof) -> Claim:
    """If k is drawn, the weights' sum grows by the share q(k)·(exp(γ·r(k)/(n·p(k))) − 1)."""
    (n,), (gamma,), (share, reward) = p.integers("n"), p.numbers("γ"), p.sequences("q r")
    p.given("The settings", gamma > 0, gamma <= 1, n >= 1)
    p.given(
        "Each action's share of the weights, and its scaled reward",
        every(1, n, lambda k: [share(k) >= 0, reward(k) >= 0, reward(k) <= 1]),
    )
    rate = gamma / n

    def growth(k: Term) -> Term:
        chance = explored(gamma, share(k), 1 / n)
        return (1 - gamma) * share(k) * chance * (exp(rate * reward(k) / chance) - 1)

    by_action = every(
        1, n, lambda k: growth(k) <= ((1 - gamma) * share(k) + CURVATURE * rate) * rate * reward(k)
    )
    with p.each("Action by action", by_action) as k:
        p.use(one_draw, gamma, n, share(k), reward(k))
    p.summed("Add them", by_action)
    intended = total(1, n, lambda k: share(k) * reward(k))
    variance = exp3_regret_per_round(gamma, 0, total(1, n, reward) / n)
    p.instance(equal(n, 1), equal(gamma, 1), equal(reward(1), 0), equal(share(1), 1))
    return total(1, n, growth) <= rate * ((1 - gamma) * intended + variance)


@statement("exp3-regret", "The expected regret of EXP3", source=KERNEL)
def promise(p: Proof) -> Claim:
    """`fixed`, `intended` and `average` are expected scaled rewards per round.

    They are those of one fixed action, of a draw from the weights, and of a uniform draw.
    """
    gamma, n, low, width, rounds = p.numbers("γ n low width T")
    fixed, intended, average, growth = p.numbers("fixed intended average growth")
    p.given("The settings", gamma > 0, gamma <= 1, n >= 1, width > 0, rounds > 0)
    rate, variance = gamma / n, CURVATURE * gamma * average
    p.argue(
        "The leader does not see the draw, so exp3-round bounds each round's mean growth given "
        "the past. Sum it over the rounds, and take expectations.",
        (1 - gamma) * growth <= rate * rounds * ((1 - gamma) * intended + variance),
    )
    p.argue(
        "For the same reason a weight's exponent grows in the mean by γ/n times its action's "
        "reward. Take expectations in weights-potential.",
        rate * rounds * fixed <= ln(n) + growth,
    )
    p.use(scaled, 1 - gamma, rate * rounds * fixed, ln(n) + growth)
    regret = (1 - gamma) * rounds * (fixed - intended)
    grown = (1 - gamma) * ln(n) + rate * rounds * variance
    p.use(scaled, width / rate, rate * regret, grown)
    promised = exp3_regret_once(n, gamma, width, REAL)
    promised += rounds * exp3_regret_per_round(gamma, low, low + width * average)
    p.show("In the rewards' own units", equal(promised, width / rate * grown))
    return width * regret <= promised
