"""The gain that follows from a certificate's bounds."""

from dataclasses import replace
from fractions import Fraction

import pytest
from by_hand import HAIR, TOY_SSE, instance_with, stored

from certify.kernel.gain import gain_range, gain_within
from certify.kernel.ucb.values import WholeHorizon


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


@pytest.mark.parametrize("section", ["sse", "bounds"])
def test_no_gain_is_known_without_v_and_the_bounds(section):
    stated = replace(certificate(), **{section: None})
    assert (gain_range(stated), gain_within(stated, Fraction(9))) == (None, None)
