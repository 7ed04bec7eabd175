"""The gain and the loss that follow from a certificate's bounds."""

from dataclasses import replace
from fractions import Fraction

import pytest
from by_hand import HAIR, TOY_SSE, game_of, instance_with, numbers, ranged, stored
from security_games import coverage_instance

from certify.kernel.gain import gain_range, gain_within, is_within, loss_range, loss_within
from certify.kernel.game.values import Span
from certify.kernel.ucb.values import WholeHorizon
from certify.model.box import Box


def certificate():
    toy = stored("toy")
    bounds = replace(toy.bounds, floor=Fraction(92), ceiling=Fraction(99))
    return replace(toy, instance=instance_with(), bounds=bounds)


@pytest.mark.parametrize(("attack", "earned"), [(None, 92), (90, 92), (95, 95)])
def test_the_gain_lies_between_the_better_leader_and_the_ceiling(attack, earned):
    whole_horizon = attack and WholeHorizon(Fraction(attack), True)
    stated = replace(certificate(), whole_horizon=whole_horizon)
    low, high = (Fraction(total, 100) - TOY_SSE.value for total in (earned, 99))
    assert gain_range(stated) == (low, high)
    allowed = low - HAIR, low, high - HAIR, high
    assert [gain_within(stated, gain) for gain in allowed] == [False, None, None, True]


def test_nothing_is_known_without_the_bounds():
    stated = replace(certificate(), bounds=None)
    assert (gain_range(stated), gain_within(stated, Fraction(9))) == (None, None)
    assert (loss_range(stated), loss_within(stated, Fraction(9))) == (None, None)


@pytest.mark.parametrize(("steered", "least"), [(45, "0.05"), (52, "0")])
def test_the_loss_lies_between_the_policys_and_the_guarantee(steered, least):
    stated = certificate()
    totals = {
        "follower_at_least": Fraction(40),
        "follower_under_policy": Span(40, Fraction(steered)),
    }
    stated = replace(stated, bounds=replace(stated.bounds, **totals))
    low, high = Fraction(least), Fraction(1, 10)
    assert loss_range(stated) == (low, high)
    allowed = low - HAIR, low, high - HAIR, high
    assert [loss_within(stated, loss) for loss in allowed] == [False, None, None, True]


def test_one_row_can_prove_a_loss_that_the_policy_does_not():
    """The commitment is the first row, which pays the follower 1. The second pays at most 1/4."""
    game = game_of("1 0, 0 0", "1 0, 1/8 1/4")
    stated = replace(certificate(), instance=instance_with(game))
    sse = replace(TOY_SSE, value=Fraction(1), mix=numbers("1 0"), response=0)
    assert loss_range(replace(stated, sse=sse))[0] == Fraction(3, 4)


def test_with_ranges_each_end_takes_its_worst_game():
    """The policy holds the follower to 9 a round. The second row does to 2, or to 1 if low."""
    box = Box(game_of("0 0, 0 0", "9 0, 1 0"), game_of("0 0, 0 0", "9 0, 2 0"))
    totals = {"follower_at_least": Fraction(100), "follower_under_policy": Span(0, Fraction(900))}
    bounds = replace(certificate().bounds, **totals)
    stated = ranged(replace(instance_with(box.middle()), box=box), ".8 .9", "5 7", bounds=bounds)
    assert gain_range(stated) == numbers(".02 .19")
    assert loss_range(stated) == (5 - 2, 7 - 1)


def test_in_coverage_form_an_assignment_leaves_the_high_reward():
    """One of the two targets is left, and then pays the follower 1 to 2."""
    instance = coverage_instance(1, [[0, 0, 0, "1..2"]] * 2, horizon=100)
    bounds = replace(certificate().bounds, follower_under_policy=Span(0, Fraction(900)))
    assert loss_range(ranged(instance, "0 0", "5 7", bounds=bounds))[0] == 5 - 2


def test_a_gain_that_is_known_exactly_may_equal_what_is_allowed():
    assert is_within(numbers("1 1"), Fraction(1)) is True
