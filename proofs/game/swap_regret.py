"""The defence with a proof: a leader gains over T·V only what the follower regrets."""

from fractions import Fraction
from typing import Any

from certify.formulas.swap_regret import pathwise_bound, swap_regret
from certify.symbolic import (
    Claim,
    Proof,
    Term,
    equal,
    every,
    statement,
    total,
    when,
)

from .._sums import bilinear, by_action, weighted
from .weak_duality import mixed


@statement(
    "swap-regret",
    "The pathwise bound T·V + Σλ·R",
    source="Beyond the paper",
)
def pathwise(p: Proof) -> Claim:
    """On every path, whatever either player does, the leader's total is at most
    T·V + Σ_jk λ_jk·R_jk. Equal rounds may be counted together."""
    (rounds, rows, n), (value,), (y,) = (
        p.integers("T m n"),
        p.numbers("V"),
        p.sequences("y", whole=True),
    )
    x, leader, follower, multiplier = p.sequences("x U_L U_F λ")

    def pay(matrix: Any, t: Term, j: Term) -> Term:
        return total(1, rows, lambda i: x(t, i) * matrix(i, j))

    def row(i: Term, j: Term) -> Term:
        return leader(i, j) + total(
            1, n, lambda k: multiplier(j, k) * (follower(i, j) - follower(i, k))
        )

    def plays(t: Term) -> Claim:
        mixture = [
            every(1, rows, lambda i: x(t, i) >= 0),
            equal(total(1, rows, lambda i: x(t, i)), 1),
        ]
        return [*mixture, y(t) >= 1, y(t) <= n]

    def missed(t: Term, j: Term, k: Term) -> Term:
        return swap_regret([(1, pay(follower, t, j), pay(follower, t, k))])

    def share(t: Term, j: Term, k: Term) -> Term:
        return when(equal(y(t), j), missed(t, j, k), 0)

    def priced(j: Term, regret: Any) -> Term:
        return total(1, n, lambda k: pathwise_bound(0, value, [(multiplier(j, k), regret(k))]))

    def cost(t: Term, j: Term) -> Term:
        return priced(j, lambda k: missed(t, j, k))

    def of_action(j: Term) -> Term:
        return priced(j, lambda k: total(1, rounds, lambda t: share(t, j, k)))

    proof_of_v = every(1, n, lambda j: every(1, rows, lambda i: row(i, j) <= value))
    p.given("The multipliers prove V, as a certificate's do", rows >= 1, proof_of_v)
    p.given("In round t the mixture x meets the action y", rounds >= 0, every(1, rounds, plays))
    p.instance(equal(rounds, 1), equal(rows, 2), equal(n, 2))

    each_round = every(1, rounds, lambda t: pay(leader, t, y(t)) <= value + cost(t, y(t)))
    with p.each("A round gains over V only what the follower regrets", each_round) as t:
        j = y(t)
        p.at("This round", every(1, rounds, plays), t)
        p.at("Its action's multipliers", proof_of_v, j)

        def slack(i: Term, k: Term) -> Term:
            return follower(i, j) - follower(i, k)

        terms = {
            "x": lambda i: x(t, i),
            "u": lambda i: leader(i, j),
            "y": lambda k: multiplier(j, k),
        }
        p.use(mixed, {**terms, "s": slack, "λ": 1, "B": value})
        regrets = every(
            1,
            n,
            lambda k: equal(
                multiplier(j, k) * total(1, rows, lambda i: x(t, i) * slack(i, k)),
                -multiplier(j, k) * missed(t, j, k),
            ),
        )
        p.summed("Its slacks are its regrets, negated", regrets)
    p.summed("Add up", each_round)

    def own_cost(t: Term, j: Term) -> Term:
        return when(equal(y(t), j), cost(t, j), 0)

    def in_case(t: Term, j: Term, case: Claim, weight: int) -> None:
        def same(k: Term) -> Claim:
            rate = multiplier(j, k)
            return equal(rate * share(t, j, k), weight * rate * missed(t, j, k))

        with p.part("By whether the round plays this action"):
            p.given("Suppose", case)
            p.summed("Rival by rival", every(1, n, same))
            p.show("So", alike(t, j))

    def alike(t: Term, j: Term) -> Claim:
        return equal(priced(j, lambda k: share(t, j, k)), own_cost(t, j))

    grouped = every(1, n, lambda j: equal(of_action(j), total(1, rounds, lambda t: own_cost(t, j))))
    with p.each("Group the rounds by their action", grouped) as j:
        weights = {"x": lambda t: 1, "y": lambda k: multiplier(j, k)}
        p.use(bilinear, {"m": rounds, "f": lambda t, k: share(t, j, k), **weights})
        each_alike = every(1, rounds, lambda t: alike(t, j))
        with p.each("Round by round", each_alike) as t:
            in_case(t, j, equal(y(t), j), 1)
            in_case(t, j, ~equal(y(t), j), 0)
        p.summed("Add up", each_alike)
    p.summed("Add up", grouped)
    p.use(by_action, {"g": cost})

    times, own, other = p.numbers("N f_j f_k")
    together = equal(swap_regret([(times, own, other)]), times * swap_regret([(1, own, other)]))
    locked = swap_regret([(1000, Fraction(9, 20), Fraction(11, 20))])
    p.example(
        "It is tight: in the toy game V = λ = 10/11, and 1,000 locked rounds earn their bound",
        pathwise_bound(1000, Fraction(10, 11), [(Fraction(10, 11), locked)]) == 1000,
    )
    earned = total(1, rounds, lambda t: pay(leader, t, y(t)))
    return [earned <= pathwise_bound(rounds, value, []) + total(1, n, of_action), together]


@statement(
    "swap-defence",
    "Low swap regret holds a leader to V",
    source="Beyond the paper",
)
def defence(p: Proof) -> Claim:
    """ω runs through the paths of play, and a through the pairs of actions. The hypothesis on the
    regret is not proved here: Blum and Mansour (2007) give a bandit learner with B = o(T)."""
    (paths, pairs), (rounds, value, most) = p.integers("Ω A"), p.numbers("T V B")
    chance, earned, multiplier, regret = p.sequences("P G λ R")

    def bound(ω: Term) -> Term:
        priced = total(1, pairs, lambda a: multiplier(a) * regret(ω, a))
        return pathwise_bound(rounds, value, [(1, priced)])

    def expected(a: Term) -> Term:
        return total(1, paths, lambda ω: chance(ω) * regret(ω, a))

    p.given(
        "The paths' chances",
        paths >= 1,
        every(1, paths, lambda ω: chance(ω) >= 0),
        equal(total(1, paths, chance), 1),
    )
    p.given("The bound of `swap-regret`", every(1, paths, lambda ω: earned(ω) <= bound(ω)))
    p.given(
        "No expected regret is above B",
        every(1, pairs, lambda a: [multiplier(a) >= 0, expected(a) <= most]),
    )
    p.use(weighted, {"n": paths, "w": chance, "a": earned, "b": bound})
    p.use(bilinear, {"m": paths, "n": pairs, "x": chance, "y": multiplier, "f": regret})
    p.use(weighted, {"n": pairs, "w": multiplier, "a": expected, "b": lambda a: most})
    limit = pathwise_bound(rounds, value, [(total(1, pairs, multiplier), most)])
    return total(1, paths, lambda ω: chance(ω) * earned(ω)) <= limit
