"""EXP3's promise, and the instances that it does not cover."""

from dataclasses import replace
from fractions import Fraction

import pytest
from drawn_games import BROKER, GAUSSIAN, WIDE, is_just_above, ln, refusal

from certify.kernel.exp3.bounds import check_bounds, promise_of
from certify.kernel.exp3.settings import Exp3
from certify.model.errors import FieldError
from certify.model.instance import History, Instance

EXP3 = Exp3(gamma=Fraction(1, 10), range=WIDE)
INSTANCE = Instance(BROKER, horizon=1000, follower=EXP3)


def test_the_promise():
    promise = promise_of(INSTANCE)
    (phase,) = promise.phases
    assert is_just_above(promise.once, 3 * 9 * 4 * ln(4))
    assert (phase.explore, phase.per_round(Fraction(1))) == (EXP3.gamma, Fraction("0.144"))
    assert not promise.covers_swaps


def test_what_the_proof_does_not_cover_is_named():
    assert "noise" in refusal(check_bounds, replace(INSTANCE, noise=GAUSSIAN))
    history = History((1,) * 4, (Fraction(0),) * 4)
    assert "history" in refusal(check_bounds, replace(INSTANCE, history=history))


def test_the_settings():
    assert replace(EXP3, gamma=Fraction(1)).description == "EXP3 with gamma = 1"
    for wrong in ({"gamma": 0}, {"gamma": Fraction(11, 10)}, {"range": (1, 0)}):
        with pytest.raises(FieldError, match=next(iter(wrong))):
            replace(EXP3, **wrong)
