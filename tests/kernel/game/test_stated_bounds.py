"""What is the same in every follower's `bounds`: no more is stated than was proved."""

from dataclasses import replace
from fractions import Fraction

import pytest
from by_hand import HAIR, TOY, instance_with, numbers, ranged, refused

from certify.kernel.game.bounds import ProvedTotals, bases, require_within, verdict_of
from certify.kernel.game.values import Bases, Blind, Bounds, Span
from certify.kernel.ucb.values import WholeHorizon
from certify.model.box import Box
from certify.model.noise import Noise

# Over 100 rounds, commitment earns the leader 200 to 300, and the follower 500 to 700.
PROVED = ProvedTotals(Fraction(250), Fraction(400), Fraction(10), Span(Fraction(20), Fraction(30)))
BOUNDS = Bounds(
    floor=PROVED.floor,
    ceiling=PROVED.ceiling,
    verdict="open",
    follower_at_least=PROVED.follower_at_least,
    follower_under_commitment=Fraction(700),
    follower_under_policy=PROVED.follower_under_policy,
    policy=(),
)
CERTAIN, LIKELY = Bases(*["certain"] * 3), Bases(*["probability"] * 3)


def stating(instance=None, **changes):
    return ranged(instance or instance_with(), "2 3", "5 7", bounds=replace(BOUNDS, **changes))


def blind(floor):
    return Blind(Fraction(floor), numbers("1 0"))


def test_what_was_proved_is_worded():
    assert require_within(stating(), PROVED) == (
        "the policy earns at least 250, no leader more than 400, and the follower at least 10"
    )
    noisy = stating(instance_with(sigma="1"))
    assert require_within(noisy, PROVED).endswith("at least 10, all in mean payoffs")
    basis = Bases("certain", "expectation", "probability")
    words = require_within(stating(basis=basis), replace(PROVED, basis=basis))
    assert "250, no leader more than 400 in expectation," in words and words.endswith("10")


@pytest.mark.parametrize(
    ("key", "weaker", "forged"),
    [
        ("floor", 249, 250 + HAIR),
        ("ceiling", 401, 400 - HAIR),
        ("follower_at_least", 9, 10 + HAIR),
        ("follower_under_policy", Span(19, 30), Span(20 + HAIR, 30)),
        ("follower_under_policy", Span(20, 31), Span(20, 30 - HAIR)),
        ("follower_under_commitment", 700, 500),
        ("basis", CERTAIN, LIKELY),
        ("verdict", "open", "no_gain"),
    ],
)
def test_less_may_be_stated_and_never_more(key, weaker, forged):
    assert require_within(stating(**{key: weaker}), PROVED)
    with refused(f"bounds.{key}"):
        require_within(stating(**{key: forged}), PROVED)


def test_a_blind_floor_needs_its_own_proof():
    proved = replace(PROVED, blind_floor=Fraction(99))
    assert "250, one fixed mixture at least 99," in require_within(stating(blind=blind(99)), proved)
    for floor, totals in (99 + HAIR, proved), (0, PROVED):
        with refused("bounds.blind"):
            require_within(stating(blind=blind(floor)), totals)


def test_a_bound_in_expectation_must_say_so():
    with refused("bounds.basis"):
        require_within(stating(), replace(PROVED, basis=replace(CERTAIN, ceiling="expectation")))


@pytest.mark.parametrize(
    ("floor", "ceiling", "verdict"),
    [
        (300 + HAIR, 400, "exploitable"),
        (300, 400, "open"),
        (100, 200 + HAIR, "open"),
        (100, 200, "no_gain"),
    ],
)
def test_a_verdict_holds_for_every_v_in_its_range(floor, ceiling, verdict):
    assert verdict_of(stating(floor=floor, ceiling=ceiling)) == verdict


def test_the_best_of_three_leaders_decides_but_the_policy_alone_may():
    by_attack = replace(stating(), whole_horizon=WholeHorizon(Fraction(301), True))
    assert verdict_of(by_attack) == verdict_of(stating(blind=blind(301))) == "exploitable"
    for verdict in "open", "exploitable":
        assert require_within(replace(by_attack, bounds=replace(BOUNDS, verdict=verdict)), PROVED)


def test_nothing_is_certain_with_noise_or_with_ranges_that_may_fail():
    exact, given = instance_with(), Bases("certain", "expectation", "probability")
    assert bases(replace(exact, noise=Noise(Fraction(1))), None) == LIKELY
    assert bases(replace(exact, box=Box(TOY, TOY)), given) == given
    doubted = replace(exact, box=Box(TOY, TOY, Fraction(1, 20)))
    assert bases(doubted, given) == replace(given, floor="probability")
