"""Swap-hedge's promise, and the instances that it does not cover."""

from dataclasses import replace
from fractions import Fraction

import pytest
from drawn_games import BROKER, GAUSSIAN, WIDE, is_just_above, ln, refusal

from certify.kernel.swap_hedge.bounds import check_bounds, promise_of
from certify.kernel.swap_hedge.settings import SwapHedge
from certify.model.errors import FieldError
from certify.model.instance import History, Instance

HEDGE = SwapHedge(eta=Fraction(1, 10), range=WIDE)
INSTANCE = Instance(BROKER, horizon=1000, follower=HEDGE)


def test_the_promise():
    promise = promise_of(INSTANCE)
    (phase,) = promise.phases
    assert is_just_above(promise.once, 3 * 10 * 4 * ln(4))
    assert (phase.explore, phase.per_round(Fraction(1, 2))) == (0, Fraction("0.3"))
    assert promise.covers_swaps


def test_what_the_proof_does_not_cover_is_named():
    assert "noise" in refusal(check_bounds, replace(INSTANCE, noise=GAUSSIAN))
    history = History((1,) * 4, (Fraction(0),) * 4)
    assert "history" in refusal(check_bounds, replace(INSTANCE, history=history))


def test_the_settings():
    assert HEDGE.description == "swap-hedge with eta = 0.1"
    assert replace(HEDGE, eta=Fraction(1, 10**9)).eta > 0
    for wrong in ({"eta": 0}, {"range": (1, 0)}):
        with pytest.raises(FieldError, match=next(iter(wrong))):
            replace(HEDGE, **wrong)
