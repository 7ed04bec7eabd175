"""The bounds that follow from a promise about regret, against the formulas written out plainly."""

from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest
from drawn_games import (
    BERNOULLI,
    GAUSSIAN,
    TOY,
    UNIT,
    game_of,
    in_box,
    mean,
    random_ends,
    random_mixture,
)
from security_games import listed_game, random_instance

from certify.kernel.game.values import Blind, Span, Sse, Weighted
from certify.kernel.regret import bounds
from certify.kernel.regret.promise import (
    Phase,
    RegretPromise,
    require_fresh_start,
    require_rewards_in_range,
)
from certify.kernel.regret.values import MixtureWitness, RegretBounds, Swaps
from certify.kernel.swap_hedge.settings import SwapHedge
from certify.kernel.values import Certificate
from certify.model.errors import FalseClaim, FieldError
from certify.model.instance import History, Instance
from certify.model.noise import Noise

F = Fraction
HEDGE = SwapHedge(eta=F(1, 10), range=UNIT)
RISING, FALLING = Phase(F(1, 5), lambda u: u / 3), Phase(F(1, 50), lambda u: (1 - u) / 4)
PROMISES = [RegretPromise(F(7), each, True) for each in ((RISING,), (FALLING,), (RISING, FALLING))]
CASES = [(seed, promise) for seed in range(5) for promise in PROMISES]
PLAIN = Instance(TOY, horizon=1000, follower=HEDGE)
SQUEEZE = ((F(0), F(1)),) * 2
NO_REGRET = RegretPromise(F(0), (Phase(F(0), lambda u: F(0)),), True)


def boxed(seed):
    lower, upper = random_ends(seed)
    matrices = lower.leader, upper.leader, lower.follower, upper.follower
    return in_box(lower, upper, HEDGE), Random(seed), *(matrix.rows() for matrix in matrices)


def regret(phase, low, high):
    return max(phase.per_round(mean(low)), phase.per_round(mean(high)))


def weighted(weights):
    return tuple(Weighted(k, F(weight)) for k, weight in enumerate(weights) if weight)


@pytest.mark.parametrize(("seed", "promise"), CASES)
def test_the_ceiling_is_the_best_row_with_its_regret_priced(seed, promise):
    instance, random, _, payoffs, low, high = boxed(seed)
    shared, alone = ([F(random.randint(0, 4), 3) for _ in range(3)] for _ in range(2))
    weights, price = [shared, alone, shared], max(sum(shared), sum(alone))
    rate = max(
        (1 - phase.explore)
        * (payoffs[i][j] + sum(weights[j][k] * (high[i][j] - low[i][k]) for k in {0, 1, 2} - {j}))
        + phase.explore * mean(payoffs[i])
        + price * regret(phase, low[i], high[i])
        for phase in promise.phases
        for i in range(3)
        for j in range(3)
    )
    witness = Swaps((2, 0), weighted(shared)), Swaps((1,), weighted(alone))
    assert bounds.ceiling(instance, promise, witness) == 1000 * rate + 7 * price


@pytest.mark.parametrize(("seed", "promise"), CASES)
def test_the_guarantee_is_the_worst_row_less_the_regret(seed, promise):
    instance, random, _, _, low, high = boxed(seed)
    mix = random_mixture(random, 3)
    rate = min(
        (1 - phase.explore) * sum(q * u for q, u in zip(mix, low[i], strict=True))
        + phase.explore * mean(low[i])
        - regret(phase, low[i], high[i])
        for phase in promise.phases
        for i in range(3)
    )
    assert bounds.guarantee(instance, promise, weighted(mix)) == 1000 * rate - 7


@pytest.mark.parametrize(("seed", "promise"), CASES)
def test_the_floor_charges_each_rival_its_margin(seed, promise):
    instance, random, *matrices = boxed(seed)
    mix, target, price = random_mixture(random, 3), seed % 3, F(seed * seed, 2)
    payoffs, _, low, high = (
        [sum(x * row[j] for x, row in zip(mix, rows, strict=True)) for j in range(3)]
        for rows in matrices
    )
    worst = min(payoffs[k] + price * (low[target] - high[k]) * (k != target) for k in range(3))

    def totals(intended, values, charged):
        return [
            1000 * ((1 - phase.explore) * intended + phase.explore * mean(values))
            - charged * (7 + 1000 * regret(phase, low, high))
            for phase in promise.phases
        ]

    found = bounds.mixture_totals(instance, promise, (mix,) * 3, MixtureWitness(target, price))
    assert (found.floor, found.basis) == (min(totals(worst, payoffs, price)), "expectation")
    assert found.follower == Span(min(totals(max(low), low, 1)), max(totals(max(high), high, 0)))


@pytest.mark.parametrize(("seed", "promise"), CASES)
def test_in_coverage_form_each_figure_takes_its_worst_assignment(seed, promise):
    instance = random_instance(random := Random(seed), has_ranges=True, horizon=1000)
    lower, upper, n = listed_game(instance.lower), listed_game(instance.upper), instance.game.n
    payoffs, low, high = upper.leader.rows(), lower.follower.rows(), upper.follower.rows()
    poorest, richest, mix = min(low, key=mean), max(high, key=mean), random_mixture(random, n)
    best = max(
        payoffs[i][j] + sum(mix[k] * (high[i][j] - low[i][k]) for k in range(n) if k != j)
        for i in range(len(low))
        for j in range(n)
    )
    blend = min(sum(q * u for q, u in zip(mix, row, strict=True)) for row in low)

    def totals(intended, explored, sign):
        return [
            1000 * ((1 - phase.explore) * intended + phase.explore * explored)
            + sign * (7 + 1000 * regret(phase, poorest, richest))
            for phase in promise.phases
        ]

    ceiling = bounds.ceiling(instance, promise, [Swaps(tuple(range(n)), weighted(mix))])
    assert ceiling == max(totals(best, max(map(mean, payoffs)), 1))
    guarantee = bounds.guarantee(instance, promise, weighted(mix))
    assert guarantee == min(totals(blend, mean(poorest), -1))


def test_without_regret_the_commitment_is_both_floor_and_ceiling():
    witness = Swaps((0,), weighted([0, F(10, 11)])), Swaps((1,), ())
    assert bounds.ceiling(PLAIN, NO_REGRET, witness) == F(10_000, 11)
    policy, margin = ((F(1, 10), F(9, 10)),) * 2, MixtureWitness(0, F(90))
    assert bounds.mixture_totals(PLAIN, NO_REGRET, policy, margin).floor == 900


@pytest.mark.parametrize(
    ("witness", "cause"),
    [
        ((Swaps((0,), ()),), "cover each action once"),
        ((Swaps((0, 1, 1), ()),), "cover each action once"),
        ((Swaps((0, 2), ()),), "cover each action once"),
        ((Swaps((0, 1), ()), Swaps((), ())), "covers no action"),
        ((Swaps((0, 1), weighted([-1])),), "negative"),
        ((Swaps((0, 1), weighted([0, 0, 1])),), "does not exist"),
    ],
)
def test_a_forged_ceiling_is_refused(witness, cause):
    with pytest.raises(FalseClaim, match=cause):
        bounds.ceiling(PLAIN, NO_REGRET, witness)


def test_a_promise_about_fixed_actions_allows_no_swap():
    promise = replace(NO_REGRET, covers_swaps=False)
    assert bounds.ceiling(PLAIN, promise, (Swaps((0, 1), ()),)) == 1000
    with pytest.raises(FalseClaim, match="same multipliers"):
        bounds.ceiling(PLAIN, promise, (Swaps((0,), ()), Swaps((1,), ())))


@pytest.mark.parametrize("weights", [[1, 1], [F(1, 2)], [2, -1], [0, 0, 1], []])
def test_a_guarantee_needs_a_mixture(weights):
    with pytest.raises(FalseClaim, match="guarantee_witness"):
        bounds.guarantee(PLAIN, NO_REGRET, weighted(weights))


@pytest.mark.parametrize(
    ("policy", "witness"),
    [
        (SQUEEZE, MixtureWitness(2, F(1))),
        (SQUEEZE, MixtureWitness(-1, F(1))),
        (SQUEEZE, MixtureWitness(0, F(-1, 2))),
        (SQUEEZE[:1], MixtureWitness(0, F(1))),
        (((F(1), F(1)),) * 2, None),
        (((F(0), F(1)), (F(1), F(0))), MixtureWitness(0, F(1))),
    ],
)
def test_a_forged_floor_is_refused(policy, witness):
    with pytest.raises(FalseClaim):
        bounds.mixture_totals(PLAIN, NO_REGRET, policy, witness)


def test_the_blind_floor_is_the_policy_own():
    stated = RegretBounds(
        floor=F(0),
        ceiling=F(1000),
        verdict="open",
        follower_at_least=F(0),
        follower_under_commitment=F(500),
        follower_under_policy=Span(F(450), F(550)),
        policy=SQUEEZE,
        floor_witness=None,
        ceiling_witness=(Swaps((0, 1), ()),),
        guarantee_witness=weighted([0, 1]),
    )

    def check(blind):
        sse = Sse(F(10, 11), (F(1, 11), F(10, 11)), 0, ())
        certificate = Certificate("check", PLAIN, sse, bounds=replace(stated, blind=blind))
        return bounds.check_by(lambda instance: NO_REGRET, certificate)

    assert "fixed mixture" not in check(None)
    assert "fixed mixture at least 0" in check(Blind(F(0), SQUEEZE[0]))
    for forged in (Blind(F(1), SQUEEZE[0]), Blind(F(0), (F(1), F(0)))):
        with pytest.raises(FalseClaim, match="blind"):
            check(forged)


@pytest.mark.parametrize(
    ("ends", "noise", "refusal"),
    [
        (("0.2", "0.9"), None, None),
        (("0.2", "0.9"), Noise(F(0)), None),
        (("0.21", "0.9"), None, r"from 0\.2 to 0\.9"),
        (("0.2", "0.89"), None, "follower.range"),
        (("0", "1"), BERNOULLI, None),
        (("0.01", "1"), BERNOULLI, "from 0 to 1;"),
        (("0", "0.99"), BERNOULLI, "follower.range"),
        (("-100", "100"), GAUSSIAN, "noise"),
    ],
)
def test_every_reward_must_lie_in_the_range(ends, noise, refusal):
    hedge = replace(HEDGE, range=tuple(map(F, ends)))
    lower, upper = game_of([[0, 1]], [[0.2, 0.7]]), game_of([[0, 1]], [[0.3, 0.9]])
    instance = in_box(lower, upper, hedge, noise=noise)
    if refusal is None:
        assert require_rewards_in_range(instance, hedge) is None
    else:
        with pytest.raises(FieldError, match=refusal):
            require_rewards_in_range(instance, hedge)


def test_a_history_is_no_fresh_start():
    require_fresh_start(PLAIN, HEDGE)
    with pytest.raises(FieldError, match="history"):
        require_fresh_start(replace(PLAIN, history=History((1, 1), UNIT)), HEDGE)


def test_a_range_has_a_width():
    assert replace(HEDGE, range=(F(2), F(7))).width == 5
    for ends in ((F(1), F(1)), (F(1), F(0))):
        with pytest.raises(FieldError, match="range"):
            replace(HEDGE, range=ends)
