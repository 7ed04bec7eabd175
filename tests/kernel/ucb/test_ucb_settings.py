"""UCB's settings, and the clock that they give."""

from dataclasses import replace
from fractions import Fraction

import pytest
from by_hand import game_of, instance_with, numbers

from certify.kernel.ucb.settings import StoredUcb, Ucb, clock_offset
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


@pytest.mark.parametrize(
    ("stored", "c_squared", "description"),
    [
        (StoredUcb(Fraction(4), "round"), "4 4", "UCB with c = 2"),
        (StoredUcb(numbers("1 4"), "pulls"), "1 4", "UCB with c from 1 to 2 (clock: pulls)"),
        (StoredUcb(library="river", delta=Fraction(2)), "4 4", "UCB with c = 2 (river)"),
        (StoredUcb(library="mabwiser", alpha=Fraction(8)), "16 16", "UCB with c = 4 (mabwiser)"),
    ],
)
def test_stored_settings_are_read_and_described(stored, c_squared, description):
    ucb = stored.settings()
    assert (ucb.c_squared, ucb.description) == (numbers(c_squared), description)


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        (StoredUcb(clock="round"), "must be above 0"),
        (StoredUcb(Fraction(4)), "must hold c and clock"),
        (StoredUcb(library="river"), "its own parameter"),
    ],
)
def test_stored_settings_may_leave_nothing_to_a_default(stored, cause):
    with pytest.raises(FieldError, match=cause):
        stored.settings()
