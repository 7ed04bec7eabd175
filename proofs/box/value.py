"""Bounds on V, and on the follower's reward under commitment, in a box: kernel/box/value.py."""

from certify.formulas.ranges import face_row, widest_lead
from certify.symbolic import Claim, Proof, Term, equal, every, statement, total

from .._index import KERNEL, scaled


@statement("ranges-face", "No best commitment beats the best row of its face", source=KERNEL)
def face_bound(p: Proof) -> Claim:
    rows, n = p.integers("m n")
    x, weight, own, own_high, rival_low, rival = p.sequences("x λ F F⁺ G⁻ G")
    wanted, wanted_high, leader, leader_high = p.sequences("P P⁺ L L⁺")
    price, least, bound = p.numbers("μ v B")

    def mixed(by_row: Term) -> Term:
        return total(1, rows, lambda i: x(i) * by_row(i))

    p.given(
        "A commitment",
        every(1, rows, lambda i: x(i) >= 0),
        equal(total(1, rows, lambda i: x(i)), 1),
    )
    p.given(
        "Row i pays the follower F for the face's action and G for action k, and the leader L",
        every(1, rows, lambda i: [own(i) <= own_high(i), leader(i) <= leader_high(i)]),
        every(1, n, lambda k: every(1, rows, lambda i: rival_low(i, k) <= rival(i, k))),
    )
    p.given(
        "P is what is bounded: L, F or −F", every(1, rows, lambda i: wanted(i) <= wanted_high(i))
    )
    p.given(
        "The face's action is a best response",
        every(1, n, lambda k: mixed(lambda i: rival(i, k)) <= mixed(own)),
    )
    p.given("The commitment is a best one, and v is at most V", mixed(leader) >= least)

    def lead(i: Term, rivals: Term) -> Term:
        blend = total(1, rivals, lambda k: weight(k) * rival_low(i, k))
        return widest_lead(total(1, rivals, lambda k: weight(k)), own_high(i), blend)

    def row(i: Term) -> Term:
        return face_row(wanted_high(i), lead(i, n), price, leader_high(i) - least)

    p.given("The multipliers", n >= 1, price >= 0, every(1, n, lambda k: weight(k) >= 0))
    p.given("The kernel's test", every(1, rows, lambda i: row(i) <= bound))

    for true, high in (own, own_high), (leader, leader_high), (wanted, wanted_high):
        p.summed("At the high ends", _weighted(rows, x, true, high))
    leads = every(0, n, lambda K: mixed(lambda i: lead(i, K)) >= 0)
    p.summed("Without a rival", every(1, rows, lambda i: equal(x(i) * lead(i, 0), 0)))
    with p.induct("Rival by rival, the widest lead is not negative", leads) as done:
        k = done + 1
        p.summed(
            "At the low ends", _weighted(rows, x, lambda i: rival_low(i, k), lambda i: rival(i, k))
        )
        p.use(scaled, weight(k), mixed(lambda i: rival_low(i, k)), mixed(own_high))
        p.summed(
            "This rival's part",
            every(
                1,
                rows,
                lambda i: equal(
                    x(i) * lead(i, k),
                    x(i) * (lead(i, done) + weight(k) * (own_high(i) - rival_low(i, k))),
                ),
            ),
        )
    p.use(scaled, price, least, mixed(leader_high))
    p.summed("Mix the rows", _weighted(rows, x, row, lambda i: bound))
    p.show("The widest lead over all rivals", leads.at(n))
    exact = equal(face_row(wanted(1), 0, price, 0), wanted(1))
    return [mixed(wanted) <= bound, exact]


def _weighted(rows: Term, x: Term, less: Term, more: Term) -> Claim:
    return every(1, rows, lambda i: x(i) * less(i) <= x(i) * more(i))
