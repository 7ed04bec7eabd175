"""A guard's promise, which no learner and no history can change."""

from dataclasses import replace
from fractions import Fraction

import pytest
from drawn_games import BROKER, GAUSSIAN, WIDE, is_just_above, ln, refusal

from certify.kernel.guard.bounds import check_bounds, promise_of
from certify.kernel.guard.settings import Guard
from certify.model.errors import FieldError
from certify.model.instance import History, Instance
from certify.model.named_settings import NamedSettings

GUARD = Guard(
    learner=NamedSettings("softmax"),
    explore=Fraction(1, 5),
    trip_at=Fraction(40),
    eta=Fraction(1, 10),
    range=WIDE,
)
INSTANCE = Instance(BROKER, horizon=1000, follower=GUARD)


def test_the_promise_holds_after_any_history():
    promise = promise_of(replace(INSTANCE, history=History((9,) * 4, (Fraction(0),) * 4)))
    assert is_just_above(promise.once, 3 * (Fraction(4, 5) * (40 + 10) + 10 * 4 * ln(4)))
    phases = [(phase.explore, phase.per_round(Fraction(1, 2))) for phase in promise.phases]
    assert phases == [(GUARD.explore, 0), (0, Fraction("0.3"))]
    assert promise.covers_swaps


def test_what_the_proof_does_not_cover_is_named():
    assert "noise" in refusal(check_bounds, replace(INSTANCE, noise=GAUSSIAN))


def test_the_settings():
    assert replace(GUARD, explore=Fraction(1, 2), trip_at=0).description == "softmax under a guard"
    for wrong in (
        {"explore": 0},
        {"explore": Fraction(51, 100)},
        {"trip_at": Fraction(-1, 2)},
        {"eta": 0},
        {"range": (1, 0)},
    ):
        with pytest.raises(FieldError, match=next(iter(wrong))):
            replace(GUARD, **wrong)
