"""What kernel/security/ relies on. A coverage gives each target a chance, and they sum to a supply.

The supply is the resources for the chances of being covered, and the other targets for those of
being left.
"""

from certify.formulas.coverage import net_of_price, priced_sum, spare
from certify.symbolic import (
    REAL,
    Claim,
    Proof,
    Term,
    equal,
    every,
    implies,
    lemma,
    statement,
    total,
)

from .._index import KERNEL, scaled


@lemma("A rival that is held to a reward has its share", "w top d x z")
def needs_share(p: Proof, weight: Term, top: Term, drop: Term, share: Term, z: Term) -> Claim:
    p.given("Its weight is 1/drop", weight > 0, equal(weight * drop, 1), top - share * drop <= z)
    p.use(scaled, weight, top - share * drop, z)
    p.show("The drop cancels", equal(weight * drop * share, share))
    return p.show("Rearrange", weight * top - weight * z <= share)


@statement("coverage-face", "A best response leaves enough for its rivals' needs", source=KERNEL)
def face(p: Proof) -> Claim:
    (count,), (share, top, drop, weight) = p.integers("r"), p.sequences("x top d w")
    supply, own, rest, reward = p.numbers("k x_j x′ z")
    p.instance(equal(count, 1), equal(weight(1), 1), equal(drop(1), 1))
    p.given(
        "Each of r rivals pays at least top − x·d, and no more than the best response's z",
        every(
            1,
            count,
            lambda t: [
                weight(t) > 0,
                equal(weight(t) * drop(t), 1),
                top(t) - share(t) * drop(t) <= reward,
            ],
        ),
    )
    taken = total(1, count, share)
    p.given("The other targets take x′", count >= 0, rest >= 0, equal(own + taken + rest, supply))

    def need(last: Term) -> Term:
        tops = total(1, last, lambda t: weight(t) * top(t))
        return tops - total(1, last, weight) * reward

    with p.induct("Rival by rival", every(0, count, lambda t: need(t) <= total(1, t, share))) as t:
        p.use(needs_share, weight(t + 1), top(t + 1), drop(t + 1), share(t + 1), reward)
        added = weight(t + 1) * top(t + 1) - weight(t + 1) * reward
        p.show("One more need", equal(need(t + 1), need(t) + added))
    tops, weights = total(1, count, lambda t: weight(t) * top(t)), total(1, count, weight)
    left = spare(supply, own, tops, weights, reward)
    return [left >= 0, implies(equal(need(count), taken), equal(left, rest))]


@lemma("A target's term, less its price, is at most its net", "x a b μ")
def under_net(p: Proof, chance: Term, covered: Term, uncovered: Term, price: Term) -> Claim:
    p.given("A chance", chance >= 0, chance <= 1)
    net = net_of_price(covered, uncovered, price, REAL)
    p.use(scaled, chance, covered - price, net)
    p.use(scaled, 1 - chance, uncovered, net)
    return p.show("Add", chance * covered + (1 - chance) * uncovered <= chance * price + net)


@statement("coverage-sum", "A price on resources bounds any coverage's sum", source=KERNEL)
def priced(p: Proof) -> Claim:
    (n,), (chance, covered, uncovered) = p.integers("n"), p.sequences("x a b")
    (price,) = p.numbers("μ")
    p.instance(equal(n, 1), equal(chance(1), 1))
    p.given("A coverage", n >= 1, every(1, n, lambda t: [chance(t) >= 0, chance(t) <= 1]))

    def net(t: Term) -> Term:
        return net_of_price(covered(t), uncovered(t), price, REAL)

    def paid(last: Term) -> Term:
        return total(1, last, lambda t: chance(t) * covered(t) + (1 - chance(t)) * uncovered(t))

    def bound(last: Term) -> Term:
        return priced_sum(total(1, last, chance), price, total(1, last, net))

    with p.induct("Target by target", every(0, n, lambda t: paid(t) <= bound(t))) as t:
        p.use(under_net, chance(t + 1), covered(t + 1), uncovered(t + 1), price)
        p.show("One more", equal(bound(t + 1), bound(t) + chance(t + 1) * price + net(t + 1)))
    worth_covering = covered(1) - uncovered(1) >= price
    return [
        paid(n) <= bound(n),
        implies(worth_covering, equal(priced_sum(1, price, net(1)), covered(1))),
        implies(~worth_covering, equal(priced_sum(0, price, net(1)), uncovered(1))),
    ]


@statement("coverage-answer", "Any chance for one target is part of a coverage", source=KERNEL)
def answer(p: Proof) -> Claim:
    """So against UCB, whose next action is known, a leader has the choices of two rows."""
    (n, resources), (chance,) = p.integers("n k"), p.numbers("x")
    p.given("Some target is covered, and some is left", resources >= 1, resources <= n - 1)
    p.given("A chance", chance >= 0, chance <= 1)
    p.show("There are other targets", n - 1 > 0)
    rest = (resources - chance) / (n - 1)
    return [rest >= 0, rest <= 1]
