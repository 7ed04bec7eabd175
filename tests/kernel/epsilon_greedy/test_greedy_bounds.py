"""The bounds against ε-greedy, against their formulas written out plainly, and forged witnesses."""

from dataclasses import replace
from decimal import Context, Decimal
from fractions import Fraction
from math import floor
from random import Random

import pytest
from drawn_games import (
    BERNOULLI,
    GAUSSIAN,
    TOY,
    game_of,
    in_box,
    ln,
    mean,
    random_ends,
    random_mixture,
)
from security_games import coverage_instance

from certify.followers.drawn import NO_TOTALS, with_totals
from certify.games.pure import pure
from certify.kernel.epsilon_greedy.bounds import check_bounds, greedy_of, proved
from certify.kernel.epsilon_greedy.ceiling import ceiling, guarantee
from certify.kernel.epsilon_greedy.floor import SteeringCaps, policy_totals
from certify.kernel.epsilon_greedy.settings import EpsilonGreedy
from certify.kernel.epsilon_greedy.values import GreedyBounds, Hurdle, SteeringWitness
from certify.kernel.game.bounds import bases
from certify.kernel.game.values import Sse
from certify.kernel.values import Certificate
from certify.model import limits
from certify.model.box import Box
from certify.model.errors import FalseClaim, FieldError, InputError
from certify.model.game import Matrix
from certify.model.instance import History, Instance
from certify.model.noise import Noise

F = Fraction
EPSILON, T = F(1, 5), 10**6
GREEDY = EpsilonGreedy(EPSILON, F(1, 20))
CASES = [(seed, noise, past) for seed in range(6) for noise in (None, BERNOULLI) for past in (0, 1)]
EXACT = Instance(TOY, horizon=T, follower=GREEDY)
NOISY = replace(EXACT, noise=BERNOULLI)
RICHER = game_of([[0, 0], [1, 0]], [[1, 0], [0.5, 0.55]])
STEER, WITNESS = (pure(1, 2), pure(0, 2)), SteeringWitness(0, F(2, 5), (F(1, 10), F(1, 10)))
TRUSTED = Hurdle(action=1, weight=F(1), level=F(9, 20), rival=0, plays=1, risk=F(0))


def sqrt(value):
    context = Context(prec=60)
    return F(context.sqrt(context.divide(Decimal(value.numerator), value.denominator)))


def is_just_below(lower, upper):
    """Tight to the kernel's 40 digits, and on the safe side."""
    return 0 <= upper - lower < F(1, 10**28)


def boxed(seed, noise, has_past):
    lower, upper, random = *random_ends(seed), Random(seed)
    counts = tuple(random.choice([2, 50, 10**4, 10**7]) for _ in range(3))
    past = History(counts, tuple(F(random.randint(0, 10), 10) for _ in range(3)))
    instance = in_box(lower, upper, GREEDY, T, noise=noise, history=past if has_past else None)
    matrices = lower.leader, upper.leader, lower.follower, upper.follower
    return instance, random, *(matrix.rows() for matrix in matrices)


def plain_ceiling(instance, payoffs, rewards, low, hurdles):
    charged = {h.action: (h.weight, h.level) for h in hurdles}
    charges = [charged.get(j, (0, 0)) for j in range(3)]
    total = T * max(
        (1 - EPSILON) * (payoffs[i][j] + charges[j][0] * (rewards[i][j] - charges[j][1]))
        + EPSILON * mean(payoffs[i])
        + EPSILON
        * mean(
            [w * max(u - level, F(0)) for u, (w, level) in zip(rewards[i], charges, strict=True)]
        )
        for i in range(3)
        for j in range(3)
    )
    for h in hurdles:
        short = max(h.level - min(row[h.action] for row in low), 0)
        past = instance.past.counts[h.action] * max(instance.past.means[h.action] - h.level, 0)
        total += h.weight * (short * (1 + h.plays * 3 / EPSILON + T * h.risk) + past)
    return total + instance.is_noisy * sqrt(T * sum(h.weight**2 for h in hurdles))


@pytest.mark.parametrize(("seed", "noise", "has_past"), CASES)
def test_the_ceiling_and_the_guarantee(seed, noise, has_past):
    instance, random, _, payoffs, low, high = boxed(seed, noise, has_past)
    hurdles = []
    for action in random.sample(range(3), 2):
        rival = max({0, 1, 2} - {action}, key=lambda k: min(row[k] for row in low))
        level = min(row[rival] for row in low) - F(1, 19)
        weight = F(random.randint(1, 5), 5)
        hurdles.append(Hurdle(action, weight, level, rival, 10**9, F(1, 1000)))
    true = plain_ceiling(instance, payoffs, high, low, hurdles)
    assert is_just_below(true, ceiling(instance, GREEDY, hurdles))
    true = -plain_ceiling(instance, [[-u for u in row] for row in low], low, low, hurdles)
    assert is_just_below(guarantee(instance, GREEDY, hurdles), true)


def test_a_rival_that_always_pays_a_half_holds_the_leader_below_it():
    greedy = EpsilonGreedy(F(1, 10), F(1, 20))
    game = game_of([[0, 0], [1, 0]], [[1, 0.5], [0, 0.5]])
    instance = Instance(game, horizon=200_000, follower=greedy)
    hurdle = Hurdle(0, F(38, 37), F(1, 2), 1, 1, F(0))
    assert round(ceiling(instance, greedy, [hurdle]) / 200_000, 4) == F("0.4879")


def past(count, mean_):
    return replace(EXACT, history=History((count, 1), (F(mean_), F(0))))


def at_risk(risk):
    # Hoeffding: 50 plays at a margin of 0.1 fail with exp(−1), which is 0.3678794411714423215955…
    return replace(TRUSTED, level=F(7, 20), plays=50, risk=F(risk))


@pytest.mark.parametrize(
    ("instance", "hurdle", "refusal"),
    [
        (EXACT, TRUSTED, None),
        (EXACT, replace(TRUSTED, rival=1), "no other action"),
        (EXACT, replace(TRUSTED, rival=2), "no other action"),
        (EXACT, replace(TRUSTED, action=2), "does not exist"),
        (EXACT, replace(TRUSTED, weight=F(-1)), "negative"),
        (EXACT, replace(TRUSTED, plays=0), "unplayed"),
        (EXACT, replace(TRUSTED, level=F(46, 100)), "may fall below"),
        (EXACT, replace(TRUSTED, risk=F(-1, 2)), "understates"),
        (in_box(TOY, RICHER, GREEDY), replace(TRUSTED, level=F(46, 100)), "may fall below"),
        (past(9, "0.45"), replace(TRUSTED, plays=0), None),
        (past(9, 1), replace(TRUSTED, plays=-1), "unplayed"),
        (past(9, 1), replace(TRUSTED, level=F(46, 100)), "may fall below"),
        (past(8, 0), replace(TRUSTED, level=F(2, 5), plays=64), None),
        (past(8, 0), replace(TRUSTED, level=F(2, 5), plays=63), "may fall below"),
        (NOISY, at_risk("0.36788"), None),
        (NOISY, at_risk("0.36787"), "understates"),
        (NOISY, at_risk("0.367879441171442321595523770161460867445811131"), "understates"),
        (NOISY, TRUSTED, "understates"),
        (NOISY, replace(TRUSTED, risk=F(1)), None),
    ],
)
def test_a_rival_must_keep_the_level(instance, hurdle, refusal):
    for bound in (ceiling, guarantee):
        if refusal is None:
            assert isinstance(bound(instance, GREEDY, [hurdle]), Fraction)
        else:
            with pytest.raises(FalseClaim, match=refusal):
                bound(instance, GREEDY, [hurdle])


def test_an_action_is_charged_once_and_a_guarantee_at_most_in_full():
    with pytest.raises(FalseClaim, match="twice"):
        ceiling(EXACT, GREEDY, [TRUSTED, TRUSTED])
    with pytest.raises(FalseClaim, match="above 1"):
        guarantee(EXACT, GREEDY, [replace(TRUSTED, weight=F(11, 10))])


def test_without_exploring_only_a_history_keeps_a_level():
    greedy = replace(GREEDY, epsilon=F(0))
    assert guarantee(past(9, 1), greedy, [replace(TRUSTED, plays=0)]) == (T - 1) * F(9, 20)
    with pytest.raises(FalseClaim, match="never come"):
        ceiling(EXACT, greedy, [TRUSTED])


def plain_cap(instance, witness, k, low, high):
    sign, rate = -1 if k == witness.target else 1, witness.rates[k]

    def drift(g):
        return max(
            sign * (u - witness.level)
            + F("0.72") * rate * ((u - witness.level) ** 2 + instance.is_noisy * u * (1 - u))
            for u in (low[g][k], high[g][k])
        )

    own = (1 - EPSILON + EPSILON / 3) * drift(k)
    other = EPSILON / 3 * max(drift(g) for g in range(3) if g != k)
    rise, fall = (max(own, 0), -other) if sign < 0 else (max(other, 0), -own)
    start = sign * instance.past.counts[k] * (instance.past.means[k] - witness.level)
    room = start + ln(120) / rate + rise * T
    if max(room, room - (rise + fall) * T) < 0:
        return 0
    return min(T, floor(room / (rise + fall)) + 1) if rise + fall > 0 else T


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("noise", [None, BERNOULLI])
def test_the_floor(seed, noise):
    instance, random, *matrices = boxed(seed, noise, seed % 2)
    target, rewards = seed % 3, matrices[2]
    # Half the policies starve each rival and feed the target, so that the caps are worth having.
    policy = [
        pure(max(range(3), key=lambda i: rewards[i][target] - rewards[i][g] * (g != target)), 3)
        if seed % 4 < 2
        else random_mixture(random, 3)
        for g in range(3)
    ]
    payoffs, _, low, high = (
        [
            [sum(x * row[k] for x, row in zip(mix, rows, strict=True)) for k in range(3)]
            for mix in policy
        ]
        for rows in matrices
    )
    level = min(row[target] for row in low) + F(random.randint(-2, 1), 20)
    witness = SteeringWitness(target, level, tuple(F(1, random.randint(2, 40)) for _ in range(3)))
    caps = [plain_cap(instance, witness, k, low, high) for k in range(3)]
    ends = Matrix.from_rows(low), Matrix.from_rows(high)
    assert [SteeringCaps(instance, GREEDY, witness).cap(k, *ends) for k in range(3)] == caps

    def least(rows):
        means = [(1 - EPSILON) * row[g] + EPSILON * mean(row) for g, row in enumerate(rows)]
        losses = [max(means[target] - each, 0) for each in means]
        lost = sum(caps[k] * (max(losses) if k == target else losses[k]) for k in range(3))
        drawn = max(max(row) - min(row) for row in rows) * sqrt(T * ln(120) / 2)
        return max(T * means[target] - lost, T * min(means)) - drawn

    found = policy_totals(instance, GREEDY, policy, witness)
    assert is_just_below(found.floor, least(payoffs))
    assert is_just_below(found.follower.at_least, least(low))
    assert is_just_below(-least([[-u for u in row] for row in high]), found.follower.at_most)


def test_a_sum_that_neither_rises_nor_falls_caps_nothing():
    flat = Instance(game_of([[1, 0]], [[0.5, 0.5]]), horizon=T, follower=GREEDY)
    rewards = Matrix.from_rows([[F(1, 2)] * 2] * 2)
    assert SteeringCaps(flat, GREEDY, replace(WITNESS, level=F(1, 2))).cap(1, rewards, rewards) == T


def cap_of_rival(low, high, elsewhere, past_mean):
    """Its rewards are measured from the level 0, with the rate 1, after a past of 10⁶ plays."""
    instance = replace(EXACT, history=History((1, T), (F(0), past_mean)))
    caps = SteeringCaps(instance, GREEDY, SteeringWitness(0, F(0), (F(1), F(1))))
    return caps.cap(1, *(Matrix.from_rows([[0, F(elsewhere)], [0, F(end)]]) for end in (low, high)))


def test_a_rival_that_is_fed_is_capped_only_by_its_past():
    exponent = SteeringCaps(EXACT, GREEDY, WITNESS).exponent
    assert is_just_below(ln(100), exponent)
    fed = F(9, 10) * F("0.68")  # its chance while greedy, times the drift of the reward 1/2
    assert cap_of_rival("0.5", "0.5", "0.1", -fed - exponent / T) == T
    assert cap_of_rival("0.5", "0.5", "0.1", -fed - exponent / T - F(1, T)) == 0
    # Fed less while greedy than while not, it can be greedy for half the rounds.
    assert 0.4 * T < cap_of_rival("0.01", "0.01", "0.5", F("-0.04")) < 0.6 * T
    # A reward far below the level has a large square, so the low end can be the worse one.
    assert cap_of_rival("-1.3", "-0.5", "0.5", F(0)) > cap_of_rival("-0.5", "-0.5", "0.5", F(0))


def test_the_widest_range_of_a_rival_need_not_start_highest():
    low = [[0, 0, F("0.3")], [0, 0, F("0.2")], [0, 0, 0]]
    high = [[0, 0, F("0.3")], [0, 0, F("0.9")], [0, 0, 0]]
    instance = Instance(game_of([[0] * 3], [[0] * 3]), horizon=T, follower=GREEDY)
    witness = SteeringWitness(0, F(1, 2), (F(1, 10),) * 3)
    found = SteeringCaps(instance, GREEDY, witness).cap(2, *map(Matrix.from_rows, (low, high)))
    assert found == plain_cap(instance, witness, 2, low, high) > 1000


def rated(target, rival):
    return replace(WITNESS, rates=(F(target), F(rival)))


@pytest.mark.parametrize(
    ("instance", "witness", "refusal"),
    [
        (EXACT, replace(WITNESS, target=2), "needs a target"),
        (EXACT, replace(WITNESS, target=-1), "needs a target"),
        (EXACT, replace(WITNESS, rates=(F(1),)), "rate for each"),
        (EXACT, rated(0, 1), "out of range"),
        (EXACT, rated(1000, "20/3"), None),  # no reward is below the level for the target
        (EXACT, rated(1, "6.67"), "out of range"),
        (NOISY, rated("5/2", "5/3"), None),
        (NOISY, rated("2.51", 1), "out of range"),
        (NOISY, rated(1, "1.67"), "out of range"),
    ],
)
def test_a_steering_witness_must_be_well_formed(instance, witness, refusal):
    if refusal is None:
        assert policy_totals(instance, GREEDY, STEER, witness).basis == "probability"
    else:
        with pytest.raises(FalseClaim, match=refusal):
            policy_totals(instance, GREEDY, STEER, witness)


def test_a_policy_whose_table_would_be_too_long_is_refused(monkeypatch):
    policy = ((F(1, 10**30), 1 - F(1, 10**30)),) * 2
    monkeypatch.setattr(limits, "MATRIX_DIGITS", 4 * 30)
    assert policy_totals(EXACT, GREEDY, policy, WITNESS).floor > 0
    monkeypatch.setattr(limits, "MATRIX_DIGITS", 4 * 29)
    with pytest.raises(InputError, match="common denominator"):
        policy_totals(EXACT, GREEDY, policy, WITNESS)


def test_a_floor_needs_a_policy_and_a_rival():
    with pytest.raises(FalseClaim, match="policy"):
        policy_totals(EXACT, GREEDY, STEER[:1], WITNESS)
    alone = Instance(game_of([[1]], [[1]]), horizon=T, follower=GREEDY)
    assert policy_totals(alone, GREEDY, [pure(0, 1)], None).floor == T
    with pytest.raises(FalseClaim, match="has a rival"):
        policy_totals(alone, GREEDY, [pure(0, 1)], replace(WITNESS, rates=(F(1),)))


@pytest.mark.parametrize(
    ("witness", "delta", "doubt", "ending"),
    [
        (None, "0.5", None, "payoffs"),
        (WITNESS, "0.5", None, "payoffs; the policy's totals hold with probability at least 19/20"),
        (WITNESS, "0.01", None, "at least 99/100"),
        (None, "0.5", "0.1", "payoffs, in every game of the ranges that hold with probability 0.9"),
        (WITNESS, "0.5", "0.1", "at least 17/20"),
        (WITNESS, "0.5", "0.99", "at least 0"),
    ],
)
def test_the_check_names_the_floors_chance(witness, delta, doubt, ending):
    box = doubt and Box(EXACT.game, EXACT.game, F(doubt))
    instance = replace(EXACT, noise=replace(BERNOULLI, delta=F(delta)), box=box)
    sse = Sse(F(10, 11), (F(1, 11), F(10, 11)), 0, ())
    bounds = GreedyBounds(
        **NO_TOTALS, policy=STEER, floor_witness=witness, ceiling_witness=(), guarantee_witness=()
    )
    bounds = with_totals(bounds, proved(instance, bounds), instance, sse)
    bounds = replace(bounds, verdict="no_gain", follower_under_commitment=F(T, 2))
    bounds = replace(bounds, basis=bases(instance, bounds.basis))
    assert bounds.ceiling == T * F(9, 10)
    assert check_bounds(Certificate("check", instance, sse, bounds=bounds)).endswith(ending)


def test_only_exact_and_zero_one_rewards_are_covered():
    assert greedy_of(replace(EXACT, noise=Noise(F(0)))) == greedy_of(EXACT) == GREEDY
    with pytest.raises(FieldError, match="noise"):
        greedy_of(replace(EXACT, noise=GAUSSIAN))


def test_the_settings():
    assert EpsilonGreedy(F(1), F(1, 2)).description == "ε-greedy with ε = 1"
    for wrong in ({"epsilon": F(-1, 9)}, {"epsilon": F(10, 9)}, {"delta": 0}, {"delta": 1}):
        with pytest.raises(FieldError, match=next(iter(wrong))):
            replace(GREEDY, **wrong)


def test_in_coverage_form_only_a_steering_leader_answers_each_target():
    instance = coverage_instance(1, [[1, -1, -1, 1]] * 2, horizon=T)
    with pytest.raises(FalseClaim, match="must be one fixed coverage"):
        policy_totals(instance, GREEDY, STEER, None)
    with pytest.raises(FalseClaim, match="is not a mixture"):
        policy_totals(instance, GREEDY, ((F(2), F(-1)),) * 2, WITNESS)
