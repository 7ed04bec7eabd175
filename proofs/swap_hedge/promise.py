"""Swap-hedge keeps its promise."""

from certify.formulas.regret import hedge_regret_once, hedge_regret_per_round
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
from ..regret.weights import under_taylor


@lemma("What drawing action k takes from the weights of row j, in expectation", "η Q p_j p_k ℓ")
def one_draw(p: Proof, eta: Term, share: Term, row: Term, chance: Term, loss: Term) -> Claim:
    p.given("The rate, and k's share Q of the row", eta > 0, share >= 0)
    p.given("The two chances and the loss", row >= 0, row <= 1, chance > 0, loss >= 0, loss <= 1)
    y = p.let("y", eta * row * loss / chance)
    p.show("The exponent", equal(chance * y, eta * row * loss), y >= 0)
    p.use(under_taylor, -y)
    p.show("A chance times a loss", row * loss <= 1, share * chance >= 0, share * y * eta >= 0)
    p.use(scaled, share * chance, exp(-y) - 1, -y + y * y / 2)
    p.use(scaled, share * y * eta, row * loss, 1)
    flow = share * row * loss
    p.show("Expand", equal(share * chance * y, eta * flow), equal(share * y, eta * flow / chance))
    p.show("And", equal(share * chance * y * y, share * y * eta * row * loss))
    return share * chance * (exp(-y) - 1) <= -eta * flow + eta * share * y / 2


@statement("swap-hedge-round", "How swap-hedge's weights fall in one round", source=KERNEL)
def one_round(p: Proof) -> Claim:
    """If k is drawn, row j's sum grows by the share Q(j, k)·(exp(−η·p(j)·ℓ(k)/p(k)) − 1)."""
    (n,), (eta,), (share, chance, loss) = p.integers("n"), p.numbers("η"), p.sequences("Q p ℓ")
    p.given("The settings", eta > 0, n >= 1)
    p.given(
        "Each action's chance and scaled loss",
        every(1, n, lambda k: [chance(k) > 0, chance(k) <= 1, loss(k) >= 0, loss(k) <= 1]),
    )
    p.given("The rows' shares", every(1, n, lambda k: every(1, n, lambda j: share(j, k) >= 0)))

    def inflow(k: Term) -> Term:
        return total(1, n, lambda j: chance(j) * share(j, k))

    p.given("p = p·Q", every(1, n, lambda k: equal(inflow(k), chance(k))))

    def growth(j: Term, k: Term) -> Term:
        return share(j, k) * chance(k) * (exp(-eta * chance(j) * loss(k) / chance(k)) - 1)

    def of_rows(k: Term) -> Term:
        return total(1, n, lambda j: growth(j, k))

    by_action = every(1, n, lambda k: of_rows(k) <= eta * loss(k) * (eta / 2 - chance(k)))
    with p.each("Action by action", by_action) as k:
        factor = eta * loss(k) * (eta / 2 / chance(k) - 1)
        by_row = every(1, n, lambda j: growth(j, k) <= factor * chance(j) * share(j, k))
        with p.each("Row by row", by_row) as j:
            p.use(one_draw, eta, share(j, k), chance(j), chance(k), loss(k))
        p.summed("Add the rows", by_row)
        stays = equal(inflow(k), chance(k))
        p.show("Since p = p·Q", equal(factor * inflow(k), factor * chance(k)), using=[stays])
    p.summed("Add the actions", by_action)
    own = total(1, n, lambda k: chance(k) * loss(k))
    variance = hedge_regret_per_round(n, eta, 1, 1 - total(1, n, loss) / n)
    p.instance(equal(n, 1), equal(chance(1), 1), equal(loss(1), 0))
    return total(1, n, of_rows) <= eta * (variance - own)


@statement("swap-hedge-regret", "The expected swap regret of swap-hedge", source=KERNEL)
def promise(p: Proof) -> Claim:
    """`own`, `swapped` and `average` are expected scaled losses per round.

    They are those of the learner, of the learner under one swap φ, and of a uniform draw.
    """
    eta, n, high, width, rounds = p.numbers("η n high width T")
    own, swapped, average, growth = p.numbers("own swapped average growth")
    p.given("The settings", eta > 0, n >= 1, width > 0, rounds > 0)
    variance = eta * n * average / 2
    p.argue(
        "The leader does not see the draw, so swap-hedge-round bounds the rows' mean growth in "
        "each round, given the past. Sum it over the rounds, and take expectations.",
        growth <= eta * rounds * (variance - own),
    )
    p.argue(
        "For the same reason the exponent of φ(j) in row j falls in the mean by η·p_j times that "
        "action's loss. Take expectations in weights-potential, and add the n rows.",
        -eta * rounds * swapped <= n * ln(n) + growth,
    )
    grown = n * ln(n) + eta * rounds * variance
    p.use(scaled, width / eta, eta * rounds * (own - swapped), grown)
    promised = hedge_regret_once(n, eta, width, REAL)
    promised += rounds * hedge_regret_per_round(n, eta, high, high - width * average)
    p.show("In the rewards' own units", equal(promised, width / eta * grown))
    return width * rounds * (own - swapped) <= promised
