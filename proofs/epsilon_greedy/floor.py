"""The floor against ε-greedy."""

from certify.formulas.epsilon_greedy import (
    counted_rounds,
    deviation,
    drift,
    event_exponent,
    headroom,
    past_surplus,
)
from certify.formulas.exploring import CURVATURE
from certify.symbolic import REAL, Claim, Proof, equal, every, exp, ln, statement, when

from .._index import KERNEL, scaled
from ..regret.weights import under_parabola


@statement("greedy-sums", "A greedy rival's sum or the target's is not negative", source=KERNEL)
def sums(p: Proof) -> Claim:
    plays, mean, target_plays, target_mean, level = p.numbers("N_k μ_k N_j μ_j h")
    p.given("Either may be unplayed, and they may tie", plays >= 0, target_plays >= 0)
    p.given("The rival is greedy", mean >= target_mean)
    rival, target = (
        past_surplus(plays, mean, level),
        -past_surplus(target_plays, target_mean, level),
    )
    return p.show("By the level", (rival >= 0) | (target >= 0), cases=[mean >= level])


@statement("greedy-drift", "One play moves a sum by at most its drift", source=KERNEL)
def one_play(p: Proof) -> Claim:
    rate, chance, up, down = p.numbers("κ u up down")
    p.given(
        "The sum's next term is `up` with the chance u, or else `down`", chance >= 0, chance <= 1
    )
    p.given("The rate", rate > 0, rate * up <= 1, rate * down <= 1)
    for share, term in ((chance, up), (1 - chance, down)):
        y = rate * term
        p.use(under_parabola, y)
        p.use(scaled, share, exp(y), 1 + y + CURVATURE * y * y)
    excess = chance * up + (1 - chance) * down
    variance = chance * (1 - chance) * (up - down) * (up - down)
    p.instance(equal(up, 0), equal(down, 0))
    mean = chance * exp(rate * up) + (1 - chance) * exp(rate * down)
    squares = chance * up * up + (1 - chance) * down * down
    moved = drift(excess, variance, rate)
    p.show("The mean of the two parabolas", equal(moved, excess + CURVATURE * rate * squares))
    return mean <= 1 + rate * moved


@statement("greedy-caps", "Rounds that lower a sum's bound are few", source=KERNEL)
def caps(p: Proof) -> Claim:
    (rounds,) = p.integers("T")
    past, exponent, rate, rise, fall = p.numbers("past K κ rise fall")
    count, lowering, added = p.sequences("C G S")
    p.given("The rates", rounds >= 0, rate > 0, rise >= 0, rise + fall > 0)
    p.given(
        "After t rounds, G of which lower its bound, the sum has gained S",
        every(
            0,
            rounds,
            lambda t: added(t) <= exponent / rate + rise * (t - lowering(t)) - fall * lowering(t),
        ),
    )
    p.given(
        "C counts some of those rounds, each begun with a sum that is not negative",
        equal(count(0), 0),
        every(0, rounds, lambda t: count(t) <= lowering(t)),
        every(
            0,
            rounds - 1,
            lambda t: count(t + 1) <= count(t) + when(past + added(t) >= 0, 1, 0),
        ),
    )
    room = headroom(past, exponent, rate, rise, rounds)
    p.show("The bound if no round lowers it", equal(room - past, exponent / rate + rise * rounds))
    cap = p.let("cap", counted_rounds(room, rise, fall))
    p.show("Clear the divisor", equal((cap - 1) * (rise + fall), room))
    goal = every(0, rounds, lambda t: (count(t) <= 0) | (count(t) <= cap))
    with p.induct("Round by round", goal) as t:
        p.use(scaled, rise, t, rounds)
        with p.part("The round is counted"):
            p.given("The case", past + added(t) >= 0)
            p.show("The bound is not negative", lowering(t) * (rise + fall) <= room)
            p.show("So", lowering(t) <= cap - 1)
    return (count(rounds) <= 0) | (count(rounds) <= cap)


@statement("greedy-floor", "The floor against ε-greedy fails with a chance of δ", source=KERNEL)
def floor(p: Proof) -> Claim:
    n, delta, spread, rounds = p.numbers("n δ spread T")
    p.given("The sizes", n >= 1, delta > 0, delta < 1, spread > 0, rounds >= 1)
    exponent = p.let("K", event_exponent(n, delta, REAL))
    p.assume(
        "Ville's inequality",
        "by greedy-drift, each action's sum ever exceeds K/κ plus its drifts, each times the "
        "action's chance in that round, with a chance of at most exp(−K)",
    )
    p.assume(
        "Azuma's inequality",
        "the follower's draws move a total of T terms down by d, or else up by d, with a chance of "
        "at most exp(−2·d²/(T·spread²)). That is used for the leader once, and the follower twice",
    )
    p.argue(
        "By greedy-sums, each round with a greedy rival is counted in that rival's cap or in the "
        "target's, which greedy-caps bounds. Each such round costs at most its loss."
    )
    p.show("K is positive", (n + 3) / delta > 1, exponent > 0, rounds * exponent >= 0)
    moved = deviation(spread, rounds, exponent, REAL)
    p.instance(equal(n, 1), equal(2 * delta, 1), equal(rounds, 1))
    return [
        equal(exponent, ln(n + 3) - ln(delta)),
        moved >= 0,
        equal(2 * moved * moved, exponent * rounds * spread * spread),
    ]
