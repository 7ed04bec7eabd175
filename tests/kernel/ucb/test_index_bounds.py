"""What holds of the indices against every leader, against a sweep of every round and count."""

from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest
from by_hand import (
    HAIR,
    STEP,
    clock,
    instance_with,
    just_above,
    just_below,
    ln,
    mean,
    numbers,
    radius,
    random_instance,
    refused,
    sqrt,
    tenths,
)

from certify.kernel.ucb.index_bounds import IndexBounds
from certify.kernel.ucb.settings import Ucb, ucb_of


class Sweep:
    def __init__(self, seed):
        random = Random(seed)
        self.instance = instance = random_instance(random, horizons=(8, 14))
        self.warm_up, self.rewards = random.choice([0, 3]), tenths(random, instance.game.n)
        self.index_bounds = IndexBounds(instance, self.warm_up)
        self.rounds = range(instance.opening + self.warm_up + 1, instance.horizon + 1)
        self.plays = range(int(not instance.history), instance.horizon + 1)
        early, c = clock(instance, self.rounds[0]), sqrt(ucb_of(instance).c_squared[0])
        left = c - radius(instance, early) / sqrt(ln(early))  # of c, after the noise
        self.c_squared = left**2 * (left > 0)
        self.short = max(radius(instance, instance.horizon) - c * sqrt(ln(early)), 0) * (left < 0)

    def least(self, action, c_squared):
        past, log = self.instance.past.counts[action], ln(clock(self.instance, self.rounds[0]))
        return -self.short / sqrt(past or 1) + min(
            mean(self.instance, action, (n, self.rewards[action]))
            + sqrt(c_squared * log / (past + n))
            for n in self.plays
        )

    def crowded_level(self, actions):
        """Below it, indices of mean 0 force more samples than any constrained round has."""
        held = sum(self.instance.past.counts) - 1
        most = max((held + t) / ln(clock(self.instance, t)) for t in self.rounds)
        return sqrt(actions * self.c_squared / most)


@pytest.mark.parametrize("seed", range(24))
def test_the_bounds_on_an_index(seed):
    sweep = Sweep(seed)
    instance, index_bounds = sweep.instance, sweep.index_bounds
    widest = sqrt(ucb_of(instance).c_squared[1] * ln(clock(instance, instance.horizon)))
    assert just_above(index_bounds.width, widest + radius(instance, instance.horizon))
    assert just_below(index_bounds.c_squared, sweep.c_squared)
    assert index_bounds.free_plays == sweep.plays[0] + sweep.warm_up
    for action, reward in enumerate(sweep.rewards):
        assert just_below(index_bounds.least_mean(action, reward), sweep.least(action, 0))
        assert just_below(
            index_bounds.least_index(action, reward), sweep.least(action, sweep.c_squared)
        )


@pytest.mark.parametrize("seed", range(24))
def test_a_level_that_would_force_too_many_plays(seed):
    sweep = Sweep(seed)
    means, level = numbers("2 2 2"), 2 + sweep.crowded_level(3)
    assert sweep.index_bounds.forces_too_many_plays(means, level - STEP)
    assert not sweep.index_bounds.forces_too_many_plays(means, level + HAIR)
    assert sweep.index_bounds.forces_too_many_plays(numbers("-9 2"), Fraction(2))


def test_the_first_round_can_be_the_one_that_has_room():
    """Its clock is 2, and 2/ln 2 is above the last round's 3/ln 3."""
    instance = instance_with(horizon=2, history=((1, 1), "0 0"))
    index_bounds = IndexBounds(replace(instance, follower=Ucb(numbers("1 1"), "pulls")), 0)
    assert index_bounds.forces_too_many_plays(numbers("0 0"), sqrt(ln(2)) - STEP)
    assert not index_bounds.forces_too_many_plays(numbers("0 0"), sqrt(ln(2)) + HAIR)


@pytest.mark.parametrize("left", [Fraction(1, 100), Fraction(-1, 100)])
def test_an_index_falls_short_of_its_mean_only_if_the_noise_outweighs_c(left):
    """What is `left` of c is settled in round 3, though the radius grows until round 1,000."""
    noisy = instance_with(horizon=1000, sigma="1/5")
    c = radius(noisy, 3) / sqrt(ln(3)) + left
    index_bounds = IndexBounds(replace(noisy, follower=Ucb((c * c, c * c))), 0)
    assert just_below(index_bounds.c_squared, left**2 * (left > 0))
    assert just_above(
        index_bounds.shortfall(0), (radius(noisy, 1000) - c * sqrt(ln(3))) * (left < 0)
    )


@pytest.mark.parametrize("sigma", ["1/5", "1/3", "3/7"])
def test_rounding_never_makes_a_shortfall_negative(sigma):
    noisy = instance_with(horizon=9, sigma=sigma)
    for last_digit in range(1, 30):
        c = radius(noisy, 3) / sqrt(ln(3)) + Fraction(last_digit, 10**40)
        assert IndexBounds(replace(noisy, follower=Ucb((c * c, c * c))), 0).shortfall(0) >= 0


def test_two_equal_actions_keep_the_level_at_which_they_share_the_samples():
    index_bounds, level = IndexBounds(instance_with(c_squared="1"), 0), sqrt(2 * ln(100) / 99)
    assert index_bounds.played_index_is_at_least(numbers("0 0"), level - STEP)
    assert not index_bounds.played_index_is_at_least(numbers("0 0"), level + HAIR)


def test_one_action_keeps_the_level_of_its_own_least_index():
    """It has at most 5 samples, in a round whose clock is at least 101."""
    instance = instance_with(horizon=4, c_squared="1", history=((1, 99), "0 -99"))
    index_bounds, rewards = IndexBounds(instance, 0), numbers("0 -99")
    assert index_bounds.played_index_is_at_least(rewards, index_bounds.least_index(0, rewards[0]))
    assert not index_bounds.played_index_is_at_least(rewards, sqrt(ln(101) / 5) + HAIR)


def test_the_warm_up_leaves_a_constrained_round():
    assert IndexBounds(instance_with(horizon=10), 7).first_clock == 10
    for warm_up in -1, 8:
        with refused("warm-up does not fit"):
            IndexBounds(instance_with(horizon=10), warm_up)
