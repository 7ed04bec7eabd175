"""From a promise about regret to a bound on an expected total."""

from certify.formulas.attack import lagrangian
from certify.formulas.exploring import explored
from certify.formulas.regret import advantage, priced_rate, priced_total
from certify.symbolic import Claim, Proof, equal, every, statement, total

from .._index import KERNEL, scaled


@statement("regret-advantage", "One advantage serves every game in a box", source=KERNEL)
def advantage_in_box(p: Proof) -> Claim:
    (n,) = p.integers("n")
    own, reward, low, high = p.numbers("λ_j u low high")
    weight, paid, least = p.sequences("λ f least")
    p.given(
        "The action's own reward and multiplier", n >= 0, own >= 0, low <= reward, reward <= high
    )
    p.given("Its n rivals", every(1, n, lambda k: [weight(k) >= 0, paid(k) >= least(k)]))
    by_rival = every(
        1, n, lambda k: weight(k) * (reward - paid(k)) <= weight(k) * (high - least(k))
    )
    with p.each("Rival by rival", by_rival) as k:
        p.use(scaled, weight(k), reward - paid(k), high - least(k))
    p.summed("Add them", by_rival)
    weights, blend = (
        own + total(1, n, weight),
        own * low + total(1, n, lambda k: weight(k) * least(k)),
    )
    true = total(1, n, lambda k: weight(k) * (reward - paid(k)))
    bound = advantage(weights, own, high, low, blend)
    at_corner = total(1, n, lambda k: weight(k) * (high - least(k)))
    return [true <= bound, equal(bound, at_corner)]


@statement("regret-bounds", "A promise about regret bounds an expected total", source=KERNEL)
def bounds(p: Proof) -> Claim:
    """The ceiling has the leader's payoff for L, the guarantee −U_F, and the floor −U_L."""
    (rounds,) = p.integers("T")
    price, once, rate = p.numbers("Λ once rate")
    explore, payoff, average, lead, best, regret = p.sequences("ε L L̄ A best regret")
    p.given("The rounds", rounds >= 0, every(1, rounds, lambda t: explore(t) <= 1))
    p.given(
        "The intended action's payoff L and advantage A = Σ_k λ_jk·(U_F(x, j) − U_F(x, k))",
        every(1, rounds, lambda t: lagrangian(payoff(t), 1, lead(t)) <= best(t)),
    )

    def priced(t: int) -> Claim:
        return priced_rate(explore(t), best(t), average(t), price, regret(t))

    p.given("The rate covers each round", every(1, rounds, lambda t: priced(t) <= rate))
    p.argue(
        "The kernel takes the rate over rows, and a mixture averages rows. Where no action's λ_jk "
        "sum to more than Λ, λ/Λ is a random swap, so the promise gives the next hypothesis in "
        "expectation. The conclusion is linear in it, and so holds in expectation too."
    )
    lost = total(1, rounds, lambda t: -(1 - explore(t)) * lead(t))
    p.given("The promise, times Λ", lost <= price * (once + total(1, rounds, regret)))

    def earned(t: int) -> Claim:
        return explored(explore(t), payoff(t), average(t))

    each_round = every(
        1, rounds, lambda t: earned(t) <= rate - (1 - explore(t)) * lead(t) - price * regret(t)
    )
    with p.each("One round", each_round) as t:
        p.use(scaled, 1 - explore(t), payoff(t) + lead(t), best(t))
        drawn = (1 - explore(t)) * payoff(t) + explore(t) * average(t)
        p.show("It explores with the chance ε", equal(earned(t), drawn))
        unused = (1 - explore(t)) * (best(t) - payoff(t))
        p.show("The rate's parts", equal(priced(t) - price * regret(t), earned(t) + unused))
    p.summed("Add the rounds", each_round)
    bound = priced_total(rounds, rate, price, once)
    p.show("The regret per round cancels", equal(bound - price * once, rounds * rate))
    return total(1, rounds, earned) <= bound
