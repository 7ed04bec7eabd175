"""`bounds.floor`, `follower_under_policy` and `follower_at_least`."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest
from by_hand import (
    HAIR,
    STEP,
    clock,
    game_of,
    instance_with,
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

from certify.kernel.game.values import Span
from certify.kernel.ucb.floor import is_cap, least_total, policy_totals
from certify.kernel.ucb.guarantee import guaranteed_total
from certify.kernel.ucb.index_bounds import IndexBounds
from certify.kernel.ucb.settings import ucb_of
from certify.kernel.ucb.values import FloorWitness


@pytest.mark.parametrize("seed", range(12))
def test_a_cap_holds_where_the_highest_index_is_below_the_level(seed):
    random = Random(seed)
    instance, reward = random_instance(random, horizons=(10, 30)), Fraction(3, 10)
    index_bounds, free = IndexBounds(instance, 2), 2 + (not instance.history)
    for cap in free, instance.horizon - 1:
        count, log = instance.past.counts[1] + cap, ln(clock(instance, instance.horizon))
        highest = mean(instance, 1, (cap, reward)) + sqrt(
            ucb_of(instance).c_squared[1] * log / count
        )
        highest += radius(instance, cap) * sqrt(cap) / count
        assert is_cap(index_bounds, 1, reward, highest + STEP, cap)
        assert not is_cap(index_bounds, 1, reward, highest - HAIR, cap)
    assert is_cap(index_bounds, 1, reward, Fraction(-99), instance.horizon)
    assert not is_cap(index_bounds, 1, reward, Fraction(99), free - 1)


def test_the_least_total_is_that_of_the_worst_way_to_share_the_rounds():
    random = Random(0)
    for _ in range(40):
        caps, payoffs = [random.randint(0, 4) for _ in range(3)], tenths(random, 3, -5)
        rounds = random.randint(0, sum(caps))
        totals = [
            sum(n * payoff for n, payoff in zip(plays, payoffs, strict=True))
            for plays in product(*(range(cap + 1) for cap in caps))
            if sum(plays) == rounds
        ]
        assert least_total(rounds, caps, payoffs) == min(totals)


def totals(policy="0 1, 1 0", level=".45", caps=(100, 1)):
    """Action 0 gets .45 and earns 1. Action 1 gets 0, and its index is √(ln 100/25) < .43."""
    mixes = [numbers(mix) for mix in policy.split(",")]
    return policy_totals(
        instance_with(), mixes, FloorWitness(0, Fraction(level), caps), "bounds.floor"
    )


@pytest.mark.parametrize(
    ("forgery", "cause"),
    [
        ({"caps": (100,)}, "an entry for each action"),
        ({"policy": "0 1", "caps": (100,)}, "an entry for each action"),
        ({"policy": "0 2, 1 0"}, "not a mixture"),
        ({"level": "9"}, "level is too high"),
        ({"level": ".42"}, "action 2 may be played more often"),
    ],
)
def test_what_the_policy_earns(forgery, cause):
    assert totals() == (99, Span(99 * Fraction(".45"), 100 * Fraction(".45")))
    with refused(cause):
        totals(**forgery)


# Action 0 always pays 1, and action 1 may pay −9.
RISKY = game_of("0 0, 0 0", "1 -9, 2 3")


@pytest.mark.parametrize(
    ("warm_up", "history", "free_plays"),
    [(0, None, 1), (3, None, 4), (0, ((4, 9), "1 3"), 1), (3, ((4, 9), "1 3"), 3)],
)
def test_the_followers_guarantee(warm_up, history, free_plays):
    instance, level = instance_with(RISKY, history=history), Fraction(9, 10)
    width = IndexBounds(instance, warm_up).width
    true = 100 * level - width * sqrt(2 * 100) - free_plays * (level + 9)
    if history:  # what each past holds above the level, with its bonus
        true -= 9 * (3 - level) + width * sqrt(9) + 4 * (1 - level) + width * sqrt(4)
    assert just_below(guaranteed_total(instance, warm_up, level), true)


@pytest.mark.parametrize("count", range(2, 12))
def test_a_rich_past_is_rounded_against_the_follower(count):
    """Its total is so large that no other rounding matters."""
    game, past = game_of("0 0, 0 0", "1 -1e4, 2 3"), Fraction(4 * 10**5, count)
    instance = instance_with(game, history=((count, count), f"{past} {past}"))
    width = IndexBounds(instance, 0).width
    true = -width * sqrt(2 * 100) - 10**4 - 2 * (count * past + width * sqrt(count))
    assert just_below(guaranteed_total(instance, 0, Fraction(0)), true)


def test_a_poor_past_adds_nothing_to_the_guarantee():
    instance, level = instance_with(RISKY, history=((1, 9), "0 -5")), Fraction(0)
    width = IndexBounds(instance, 0).width
    true = -width * sqrt(2 * 100) - 9 - width
    assert just_below(guaranteed_total(instance, 0, level), true)


def test_the_guarantee_is_at_least_the_worst_payoff_and_needs_its_level():
    assert guaranteed_total(instance_with(RISKY), 0, Fraction(-50)) == -900
    with refused("level is too high"):
        guaranteed_total(instance_with(RISKY), 0, Fraction(2))
