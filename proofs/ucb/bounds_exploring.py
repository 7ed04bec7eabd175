"""What it costs the leader to bring an action's index down: kernel/ucb/ceiling.py."""

from certify.formulas.bounds import deficit, exploration_cost, exploration_price, forced_plays
from certify.symbolic import (
    REAL,
    Claim,
    Proof,
    Term,
    equal,
    every,
    implies,
    lemma,
    sqrt,
    statement,
    total,
)

from .._index import KERNEL, quotient_rises, scaled


@lemma("A square lies above its tangent", "κ x d")
def above_tangent(p: Proof, price: Term, x: Term, d: Term) -> Claim:
    p.given("A price", price >= 0)
    return price * (x - d) ** 2 >= 0


@lemma("A row costs at least a tangent of κ·(b − U_F)²", "ν b κ d U_L U_F")
def row_costs(p: Proof, *symbols: Term) -> Claim:
    rate, end, price, gap, leader, follower = symbols
    p.given("It pays no more than ν", price >= 0, gap >= 0, leader <= rate)
    own = exploration_price(rate, leader, end, follower)
    p.given("κ is at most its price", implies(follower < end, price <= own))
    costs = rate - leader >= price * (2 * gap * (end - follower) - gap * gap)
    with p.part("A row below b"):
        p.given("Its reward", follower < end)
        p.use(scaled, (end - follower) ** 2, price, own)
        p.use(above_tangent, price, end - follower, gap)
        p.show("So", costs)
    with p.part("For any other, the tangent is not positive"):
        p.given("Its reward", follower >= end)
        p.use(scaled, price * gap, 0, 2 * (follower - end) + gap)
        p.show("So", costs)
    return costs


@lemma("The tangent at the bonus gives the cost", "κ b P μ₀ D w² q S")
def tangent_suffices(p: Proof, *symbols: Term) -> Claim:
    price, end, past, before, short, squared, plays, rewards = symbols
    count = past + plays
    p.given("The past", price >= 0, past >= 0, count >= 1, before >= end - short, squared >= 0)
    gap = sqrt(squared / count)
    p.given("The index is at most b", (past * before + rewards) / count + gap <= end)
    p.use(scaled, past, end - short, before)
    p.use(scaled, price * gap, count * gap - past * short, plays * end - rewards)
    p.use(above_tangent, price * past, short, gap)
    tangent = price * (2 * gap * (plays * end - rewards) - plays * gap * gap)
    return tangent >= exploration_cost(price, squared, past, short)


@statement("bounds-exploring", "The cost of bringing an index down", source=KERNEL, coq="exploring")
def exploring(p: Proof) -> Claim:
    (rows,), (weight, leader, follower) = p.integers("m"), p.sequences("y U_L U_F")
    rate, end, price, past, before, squared = p.numbers("ν b κ P μ₀ w²")

    def is_priced(i: Term) -> Claim:
        own = exploration_price(rate, leader(i), end, follower(i))
        return [leader(i) <= rate, implies(follower(i) < end, price <= own)]

    p.given(
        "No row pays more than ν, or has a price below κ", price >= 0, every(1, rows, is_priced)
    )
    p.given(
        "The action's plays have put the weight y on each", every(1, rows, lambda i: weight(i) >= 0)
    )
    plays = total(1, rows, lambda i: weight(i))
    rewards = total(1, rows, lambda i: weight(i) * follower(i))
    count = past + plays
    p.given("It has a past of P samples with the mean μ₀", past >= 0, count >= 1, squared >= 0)
    gap = sqrt(squared / count)
    p.given("Its index is at most b", (past * before + rewards) / count + gap <= end)
    p.instance(
        *map(
            equal, (rows, weight(1), follower(1), end, past, squared, price), (1, 1, 0, 1, 0, 1, 0)
        )
    )

    d = p.let("d", gap)
    costs = every(
        1,
        rows,
        lambda i: (
            weight(i) * (rate - leader(i)) >= weight(i) * price * d * (2 * (end - follower(i)) - d)
        ),
    )
    with p.each("Each row, with its weight", costs) as i:
        row = p.use(row_costs, rate, end, price, d, leader(i), follower(i))
        p.use(scaled, weight(i), row.rhs, row.lhs)
    summed = p.summed("The tangent is linear, so it adds up", costs)
    short = deficit(end, before, REAL)
    enough = p.use(tangent_suffices, price, end, past, before, short, squared, plays, rewards)
    p.show("d is the bonus", equal(summed.rhs, enough.lhs), using=[equal(d, gap)])
    return summed.lhs >= exploration_cost(price, squared, past, short)


@statement("bounds-prices", "A row's price is exact, and a worse row's is higher", source=KERNEL)
def prices(p: Proof) -> Claim:
    rate, end, leader, follower, less, more, past, squared = p.numbers("ν b U_L U_F U_L′ U_F′ P w²")
    p.given("A row below b, which pays no more than ν", leader <= rate, follower < end)
    p.given("One that the kernel skips", less <= leader, follower <= more, more < end)
    price, worse = (
        exploration_price(rate, u, end, f) for u, f in ((leader, follower), (less, more))
    )
    p.use(quotient_rises, rate - leader, rate - less, (end - follower) ** 2, (end - more) ** 2)
    # The leader plays the first row alone, after a past in which it paid the same.
    lost = (forced_plays(squared, end, follower) - past) * (rate - leader)
    cost = exploration_cost(price, squared, past, deficit(end, follower, REAL))
    return [price <= worse, equal(cost, lost)]
