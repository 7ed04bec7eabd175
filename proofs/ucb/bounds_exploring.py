"""What it costs the leader to bring an action's index down: kernel/ceiling.py."""

from certify.formulas.bounds import exploration_cost, exploration_price
from certify.symbolic import Claim, Proof, Term, equal, lemma, sqrt, statement

from .._index import KERNEL, scaled


@lemma("A square lies above its tangent", "κ x d")
def above_tangent(p: Proof, price: Term, x: Term, d: Term) -> Claim:
    p.given("A price", price >= 0)
    p.show("The difference is a square", price * (x - d) ** 2 >= 0)
    return p.show("So", price * x * x >= price * (2 * d * x - d * d))


@statement(
    "bounds-exploring",
    "The cost of bringing an index down",
    source=KERNEL,
    hypotheses="No row of an action pays the leader more than ν. κ is the least of (ν − U_L)/"
    "(b − U_F)² over its rows with U_F < b, or 0. In some round its N samples have a mean μ with "
    "μ + w/√N ≤ b. P of them are from a past whose mean is at least b − D, with D ≥ 0.",
    conclusion="Over the whole horizon the action earns the leader at least κ·(w² − P·D²) less "
    "than ν for each play.",
)
def exploring(p: Proof) -> None:
    rate, end, price, gap = p.numbers("ν b κ d")
    p.given("d will be the bonus w/√N", price >= 0, gap >= 0)

    def tangent(reward: Term, plays: Term = 1) -> Term:
        return price * (2 * gap * (plays * end - reward) - plays * gap * gap)

    with p.part("Each row costs at least a tangent of κ·(b − U_F)²"):
        leader, follower = p.numbers("U_L U_F")
        p.given("It pays no more than ν", leader <= rate)
        with p.part("A row below b"):
            p.given("Its reward", follower < end)
            own = exploration_price(rate, leader, end, follower)
            p.given("κ is at most its price", price <= own)
            p.show("Its price gives its cost", equal(own * (end - follower) ** 2, rate - leader))
            p.use(scaled, (end - follower) ** 2, price, own)
            p.use(above_tangent, price, end - follower, gap)
            p.show("So", rate - leader >= tangent(follower))
        with p.part("A row at b or above"):
            p.given("Its reward", follower >= end)
            p.use(scaled, price * gap, 0, 2 * (follower - end) + gap)
            p.show("The tangent is not positive", rate - leader >= tangent(follower))
        with p.part("A row that the kernel skips pays the follower no less and the leader no more"):
            other_leader, other_follower = p.numbers("U_L′ U_F′")
            p.given("The row that is kept", rate - leader >= tangent(follower))
            p.given("The one that is not", other_leader <= leader, other_follower >= follower)
            p.use(scaled, price * gap, follower, other_follower)
            p.show("So", rate - other_leader >= tangent(other_follower))

    with p.induction(
        "The tangent is linear, so it adds up over rows with their weights, and over plays",
        {"q": 0, "cost": 0, "rewards": 0},
        lambda plays, cost, rewards: [cost >= tangent(rewards, plays)],
    ) as rows:
        plays, cost, rewards = rows.state
        weight, row_cost, follower = p.numbers("x c_i U_F")
        p.given("The next row", weight >= 0, row_cost >= tangent(follower))
        p.use(scaled, weight, tangent(follower), row_cost)
        rows.to(plays + weight, cost + weight * row_cost, rewards + weight * follower)

    past, before, deficit, squared = p.numbers("P μ₀ D w²")
    count = past + plays
    p.given("The past", past >= 0, count >= 1, before >= end - deficit, squared >= 0)
    p.given("The bonus", equal(gap, sqrt(squared / count)))
    low = (past * before + rewards) / count + gap <= end
    p.given("The index is at most b", low)
    p.show("Multiply by N", past * before + rewards + count * gap <= count * end, using=[low])
    p.use(scaled, past, end - deficit, before)
    p.use(scaled, price * gap, count * gap - past * deficit, plays * end - rewards)
    p.use(above_tangent, price * past, deficit, gap)
    least = price * (count * gap * gap - past * deficit * deficit)
    p.show("Together", cost >= least)
    p.show(
        "N·d² is w²",
        equal(exploration_cost(price, squared, past, deficit), least),
        using=[equal(gap, sqrt(squared / count))],
    )
    p.argue(
        "Later plays earn at most ν, so they win nothing back. Where noise outweighs the bonus, "
        "w is 0, and the claim is only that the cost is not negative."
    )
