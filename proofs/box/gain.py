"""The leader's gain and the follower's loss, in one game or all of a box: kernel/gain.py."""

from certify.formulas.gain import gain, least_loss, loss
from certify.symbolic import REAL, Claim, Proof, equal, every, larger, statement, total

from .._index import KERNEL, scaled


@statement("gain-range", "What the best leader gains a round", source=KERNEL)
def gain_range(p: Proof) -> Claim:
    rounds, floor, earned, ceiling, low, value, high = p.numbers("T floor L ceiling V⁻ V V⁺")
    p.given("The best leader earns L", rounds >= 1, floor <= earned, earned <= ceiling)
    p.given("The range of V", low <= value, value <= high)
    p.use(scaled, 1 / rounds, floor, earned)
    p.use(scaled, 1 / rounds, earned, ceiling)
    true = gain(earned, rounds, value)
    return [
        equal(rounds * true, earned - rounds * value),
        gain(floor, rounds, high) <= true,
        true <= gain(ceiling, rounds, low),
    ]


@statement("loss-range", "What the most harmful leader costs the follower a round", source=KERNEL)
def loss_range(p: Proof) -> Claim:
    (rounds,), (in_row, committed) = p.integers("T"), p.sequences("r r′")
    guarantee, earned, by_policy, row_best, low, honest, high = p.numbers("G F P b H⁻ H H⁺")
    p.given("A best response to the commitment pays H", rounds >= 1, low <= honest, honest <= high)
    p.given("One row pays r in round t", every(1, rounds, lambda t: in_row(t) <= row_best))
    p.given("The commitment pays r′", every(1, rounds, lambda t: committed(t) <= honest))
    p.given(
        "F is the follower's least total, against these two, the policy or any other leader",
        earned <= total(1, rounds, lambda t: in_row(t)),
        earned <= total(1, rounds, lambda t: committed(t)),
        earned <= by_policy,
        earned >= guarantee,
    )
    p.summed("Against the row", every(1, rounds, lambda t: in_row(t) <= row_best))
    p.summed("Against the commitment", every(1, rounds, lambda t: committed(t) <= honest))
    for most in rounds * row_best, rounds * honest, by_policy:
        p.use(scaled, 1 / rounds, earned, most)
    p.use(scaled, 1 / rounds, guarantee, earned)
    true, least = loss(earned, rounds, honest), least_loss(by_policy, row_best, rounds, low, REAL)
    return [
        equal(rounds * true, rounds * honest - earned),
        least <= true,
        true <= loss(guarantee, rounds, high),
        equal(least, larger(low - by_policy / rounds, low - row_best, 0)),
    ]
