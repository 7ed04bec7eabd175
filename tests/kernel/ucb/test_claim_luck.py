"""The bets' lines and the deadlines, against each bet's wealth and against counted tosses."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
from by_hand import HAIR, STEP, instance_with, just_above, ln, numbers, refused

from certify.kernel.ucb.phased.deadlines import chance_of_a_miss
from certify.kernel.ucb.phased.luck import ABOVE, BELOW, Luck, kept_for_bets, luck_with
from certify.kernel.ucb.phased.values import Deadlines
from certify.model.noise import Noise

HALF, CHANCE = Fraction(1, 2), Fraction(1, 20)
COIN, NORMAL = Noise(HALF, CHANCE, True), Noise(Fraction(1, 3), CHANCE)


def noisy(noise, horizon=100):
    return replace(instance_with(horizon=horizon), noise=noise)


def total(line, mean, plays):
    return (line.per_mean * mean + line.per_play) * plays + line.constant


@pytest.mark.parametrize(
    ("noise", "horizon", "shares"),
    [
        (COIN, 100, "1/4 1/4 1/4 1/4"),
        (COIN, 128, "1/5 1/5 1/5 1/5 1/5"),
        (NORMAL, 7, "1/2 1/2"),
        (NORMAL, 8, "1/3 1/8 13/24"),
        (NORMAL, 100, "1/3 1/8 13/48 13/48"),
    ],
)
def test_the_bets_on_two_actions_and_two_sides_share_the_chance(noise, horizon, shares):
    luck, shares = Luck(noisy(noise, horizon), CHANCE), numbers(shares)
    assert sum(shares) == 1 and luck.bets == len(shares)
    for limit, share in zip(luck.limits, shares, strict=True):
        assert just_above(limit, ln(4 / share / CHANCE))
    for bet in -1, luck.bets:
        with refused("names a bet that does not exist"):
            luck.line(ABOVE, bet, HALF)


@pytest.mark.parametrize(("side", "bet"), list(product((ABOVE, BELOW), range(4))))
def test_a_line_is_where_its_bet_would_win(side, bet):
    luck, odds = Luck(noisy(COIN), CHANCE), (1 + Fraction(8, 2**bet)) ** side

    def winning(mean, plays):
        return (luck.limits[bet] + plays * ln(1 + mean * (odds - 1))) / ln(odds)

    for mean, plays in product(numbers("0 1/10 1"), (0, 7)):
        line = luck.line(side, bet, mean)
        assert just_above(side * total(line, mean, plays), side * winning(mean, plays))
        assert side * total(line, HALF, 7) > side * winning(HALF, 7)
    assert luck.line(side, bet, Fraction(-9)) == luck.line(side, bet, Fraction(0))
    assert luck.line(side, bet, Fraction(9)) == luck.line(side, bet, Fraction(1))

    luck, stake = Luck(noisy(NORMAL), CHANCE), side * Fraction(12, 2**bet)
    noise = total(luck.line(side, bet, Fraction(0)), HALF, 7) - 7 * HALF
    assert stake * noise - 7 * (stake * NORMAL.sigma) ** 2 / 2 == luck.limits[bet]


@pytest.mark.parametrize("noise", [None, Noise(Fraction(0))])
def test_without_noise_the_rewards_are_their_means(noise):
    luck = luck_with(noisy(noise), ())
    assert luck.bets == 1 and luck.tightest(BELOW, HALF, 9) == (1, 0, 0)


@pytest.mark.parametrize(("noise", "side"), list(product((COIN, NORMAL), (ABOVE, BELOW))))
def test_the_tightest_line_is_chosen(noise, side):
    luck = Luck(noisy(noise, 300), CHANCE)
    for mean in numbers("0 1/10 7/10 1"):
        lines = [luck.line(side, bet, mean) for bet in range(luck.bets)]
        for plays in (*range(0, 40, 3), *range(40, 400, 17)):
            bounds = [side * total(line, mean, plays) for line in lines]
            bounds += [plays if side == ABOVE else 0] * noise.bernoulli
            chosen = side * total(luck.tightest(side, mean, plays), mean, plays)
            assert abs(chosen - min(bounds)) < STEP


@pytest.mark.parametrize(("noise", "side"), list(product((COIN, NORMAL), (ABOVE, BELOW))))
@pytest.mark.parametrize(
    ("past", "fewest", "most"), [(0, 1, 9), (0, 30, 60), (200, 0, 60), (9, 1, 1)]
)
def test_the_noise_in_a_mean(noise, side, past, fewest, most):
    luck, means = Luck(noisy(noise), CHANCE), numbers("1/10 3/10 4/5")
    cases = list(product(means, range(fewest, most + 1)))
    lines = (luck.tightest(side, Fraction(9, 20), plays) for plays in (fewest, most))
    shifts = (
        max(side * (total(line, mean, n) - mean * n) / (past + n) for mean, n in cases)
        for line in lines
    )
    assert luck.error(side, means, past, fewest, most) == min(shifts)
    assert luck.error(side, means, 1, 0, 0) == 0


@pytest.mark.parametrize("plays", [(), (1,), (3, 3), (2, 5, 6), (3, 4, 7, 9)])
def test_the_chance_of_a_miss_is_that_of_counted_tosses(plays):
    mean, missed = Fraction(2, 7), 0
    for tosses in product((0, 1), repeat=max(plays, default=0)):
        if any(sum(tosses[:due]) <= ones for ones, due in enumerate(plays)):
            missed += mean ** sum(tosses) * (1 - mean) ** tosses.count(0)
    assert just_above(chance_of_a_miss(Deadlines(0, mean, plays)), missed)


@pytest.mark.parametrize(
    ("mean", "plays"), [(0, (9,)), (1, (9,)), (HALF, (9, 8)), (HALF, (0,)), (HALF, (1, 1))]
)
def test_malformed_deadlines_are_refused(mean, plays):
    with refused("out of order, or their mean is no chance"):
        chance_of_a_miss(Deadlines(0, Fraction(mean), plays))


def test_the_limits_on_deadlines(monkeypatch):
    monkeypatch.setattr("certify.model.limits.DEADLINES", 2)
    monkeypatch.setattr("certify.model.limits.DEADLINE_LISTS", 1)
    late = Deadlines(0, HALF, (50, 50))
    assert luck_with(noisy(COIN), [late]).deadlines == [late]
    for deadlines in [late, late], [replace(late, plays=(50,) * 3)]:
        with refused("more than the limit"):
            luck_with(noisy(COIN), deadlines)


def test_deadlines_and_bets_share_one_delta():
    """Five tosses show no 1 with the chance 1/32, and the bets keep a fifth of δ."""
    deadlines, delta = [Deadlines(0, HALF, (5,))], Fraction(5, 128)
    assert just_above(luck_with(noisy(COIN), deadlines).limits[0], ln(16 / (CHANCE - HALF**5)))
    assert luck_with(noisy(replace(COIN, delta=delta)), deadlines)
    with refused("too likely to be missed"):
        luck_with(noisy(replace(COIN, delta=delta - HAIR)), deadlines)
    assert (kept_for_bets(COIN), kept_for_bets(NORMAL)) == (CHANCE / 5, CHANCE)
    for noise in None, NORMAL:
        with refused("need 0/1 rewards"):
            luck_with(noisy(noise), deadlines)


def test_deadlines_serve_their_own_action_if_it_pays_enough():
    luck = luck_with(noisy(COIN), [Deadlines(1, HALF, (7, 10))])

    def least(action, mean, plays):
        return total(luck.least_from(action, mean, plays), mean, plays)

    assert [least(1, HALF, plays) for plays in (6, 7, 9, 10)] == [0, 1, 1, 2]
    assert least(0, HALF, 10) < 1 and least(1, HALF - HAIR, 10) < 1
    assert least(1, HALF, 90) == least(0, HALF, 90) > 2
    assert luck.least_from(1, HALF, 10)[:2] == (0, 0)
