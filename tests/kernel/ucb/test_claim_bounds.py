"""The `bounds` section as a whole."""

from dataclasses import replace
from fractions import Fraction

import pytest
from by_hand import (
    HAIR,
    STEP,
    TOY_SSE,
    game_of,
    instance_with,
    ln,
    numbers,
    ranged,
    refused,
    sqrt,
    stored,
)

from certify.kernel.game.bounds import bounds_verdict
from certify.kernel.game.values import Bases, Blind, Span
from certify.kernel.ucb.bounds import check_bounds
from certify.kernel.ucb.values import (
    CeilingWitness,
    FloorWitness,
    LevelCell,
    LimitWitness,
    UcbBounds,
    WholeHorizon,
)
from certify.kernel.values import Certificate
from certify.model.box import Box

# The toy game over 100 rounds, with every claim as tight as its witness allows. Action 1 is played
# once, in the opening; the policy pays action 0 the reward .45, and earns 1 from it.
LEVEL = Fraction(".45")
GUARANTEE = 100 * LEVEL - sqrt(ln(100) / 25) * sqrt(2 * 100) - LEVEL
TIGHT = UcbBounds(
    floor=Fraction(99),
    ceiling=Fraction(99),
    limit=Fraction(1),
    verdict="exploitable",
    follower_at_least=GUARANTEE - STEP,
    follower_under_commitment=Fraction(50),
    follower_under_policy=Span(99 * LEVEL, 100 * LEVEL),
    policy=(numbers("0 1"), numbers("1 0")),
    floor_witness=FloorWitness(0, LEVEL, (100, 1)),
    ceiling_witness=CeilingWitness(0, True, (LevelCell(LEVEL, Fraction(1), ()),)),
    limit_witness=LimitWitness(numbers("0 1"), 0, numbers("0 0")),
)


def certificate(**changes):
    return Certificate("check", instance_with(), TOY_SSE, bounds=replace(TIGHT, **changes))


@pytest.mark.parametrize(
    "forgery",
    [
        {"floor": 99 + HAIR},
        {"ceiling": 99 - HAIR},
        {"limit": 1 - HAIR},
        {"verdict": "no_gain"},
        {"verdict": "open"},
        {"basis": Bases("certain", "expectation", "certain")},
        {"follower_at_least": GUARANTEE + HAIR},
        {"follower_under_commitment": 50 + HAIR},
        {"follower_under_policy": Span(99 * LEVEL + HAIR, 100 * LEVEL)},
        {"follower_under_policy": Span(99 * LEVEL, 100 * LEVEL - HAIR)},
    ],
)
def test_a_tight_claim_moved_by_a_hair(forgery):
    assert check_bounds(certificate()).startswith("exploitable; W = 1;")
    with refused(f"bounds.{next(iter(forgery))}:"):
        check_bounds(certificate(**forgery))


def test_a_guarantee_that_is_met_exactly_passes():
    """From so low a level, the guarantee is the worst payoff in every round."""
    witness = CeilingWitness(0, True, (LevelCell(Fraction(-1), Fraction(1), ()),))
    assert check_bounds(certificate(ceiling_witness=witness, follower_at_least=Fraction(0)))


def test_the_verdict_compares_with_t_times_v():
    honest = 100 * TOY_SSE.value
    assert check_bounds(certificate(floor=honest, verdict="open")).startswith("open")
    assert bounds_verdict(honest + HAIR, honest + 1, Span(honest, honest)) == "exploitable"
    assert bounds_verdict(honest, honest + HAIR, Span(honest, honest)) == "open"
    assert bounds_verdict(honest, honest, Span(honest, honest)) == "no_gain"


def test_the_verdict_takes_the_best_proved_leader():
    honest = 100 * TOY_SSE.value

    def with_attack(total, verdict):
        stated = certificate(floor=honest, verdict=verdict)
        return check_bounds(replace(stated, whole_horizon=WholeHorizon(total, total > honest)))

    assert with_attack(honest + HAIR, "exploitable").startswith("exploitable")
    assert with_attack(honest + HAIR, "open").startswith("open")  # as a stored certificate has it
    with refused("bounds.verdict"):
        with_attack(honest, "exploitable")


def test_a_blind_floor_needs_its_proof():
    with refused("bounds.blind"):
        check_bounds(certificate(blind=Blind(Fraction(99), numbers("0 1"))))


@pytest.mark.parametrize("name", ["toy", "toy-history", "toy-noisy", "broker"])
def test_stored_bounds_cannot_be_tightened_by_one(name):
    true = stored(name)
    assert check_bounds(true)
    for key, step in ("floor", 1), ("ceiling", -1), ("follower_at_least", 1):
        forgery = replace(true.bounds, **{key: getattr(true.bounds, key) + step})
        with refused(f"bounds.{key}:"):
            check_bounds(replace(true, bounds=forgery))


def test_with_ranges_w_takes_the_high_ends_and_the_low_safety_level():
    """Action 1 is sure to pay .4, and may pay .6. Action 0 may pay .45 and the leader 2."""
    box = Box(game_of("0 0, 1 0", "1 .4, .3 .4"), game_of("0 0, 2 0", "1 .6, .45 .6"))
    instance, anything = replace(instance_with(box.middle()), box=box), Fraction(-9)
    bounds = replace(
        TIGHT,
        floor=Fraction(0),
        ceiling=Fraction(200),
        limit=Fraction(2),
        verdict="open",
        follower_at_least=Fraction(0),
        follower_under_policy=Span(Fraction(0), Fraction(100)),
        floor_witness=FloorWitness(0, anything, (100, 100)),
        ceiling_witness=CeilingWitness(0, False, (LevelCell(anything, Fraction(2), ()),)),
    )
    assert check_bounds(ranged(instance, "0 1", "0 1/2", bounds=bounds)).startswith("open; W ≤ 2;")
