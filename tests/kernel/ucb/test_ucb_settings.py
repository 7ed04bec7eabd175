"""UCB's settings, and the clock that they give."""

from dataclasses import replace

import pytest
from by_hand import game_of, instance_with, numbers

from certify.kernel.ucb.settings import Ucb, clock_offset
from certify.model.errors import FieldError


@pytest.mark.parametrize("c_squared", ["0 0", "0 1", "-1/2 1", "2 1"])
def test_c_is_positive_and_a_range_rises(c_squared):
    with pytest.raises(FieldError, match="must be above 0"):
        Ucb(numbers(c_squared))


def test_a_range_and_a_library_each_add_their_condition():
    assert Ucb(numbers("1 1")).conditions == ""
    assert Ucb(numbers("1 2")).conditions == ", for every c in the range"
    assert Ucb(numbers("1 1"), library="river").conditions.startswith(", if each arm is played")


@pytest.mark.parametrize(("row", "offset"), [("1", 0), ("1 0", -1)])
def test_a_clock_of_pulls_lags_a_round_unless_there_is_one_action(row, offset):
    instance = replace(instance_with(game_of(row, row)), follower=Ucb(numbers("1 1"), "pulls"))
    assert clock_offset(instance) == offset
