"""UCB's claims with payoff ranges, where each test takes the worst end."""

from dataclasses import replace
from fractions import Fraction

import pytest
from by_hand import HAIR, game_of, instance_with, numbers, ranged, refused

from certify.kernel.ucb.guarantee import guaranteed_total
from certify.kernel.ucb.in_box import check_margin, check_verdict, is_admissible_in_box
from certify.kernel.ucb.values import Attack, LockIn, WholeHorizon
from certify.kernel.ucb.verdict import whole_horizon_of
from certify.model.box import Box

# The first row is the honeypot, and the second the exploit. L* is 5 to 9, and H_min is 1 or more.
ATTACK = Attack(0, numbers("1 0"), numbers("0 1"), 3)


def instance(bait="7", gap=None):
    """The honeypot pays the target 7 to 9, and a rival up to 6. The exploit's γ_F is 2 or more."""
    lower = game_of("1 2 3, 5 0 0", f"{bait} 4 0, 1 5 0")
    box = Box(lower, game_of("4 4 4, 9 0 0", "9 6 1, 3 8 1"))
    return replace(instance_with(box.middle(), 20, gap=gap), box=box)


@pytest.mark.parametrize(
    ("keys", "value", "holds"),
    [
        ({"bait": 6 + HAIR, "gap": Fraction(2)}, 5 - HAIR, True),
        ({"bait": 6}, 3, False),
        ({"gap": 2 + HAIR}, 3, False),
        ({}, 5, False),
    ],
)
def test_an_attack_must_be_admissible_in_every_game(keys, value, holds):
    assert is_admissible_in_box(instance(**keys), Fraction(value), ATTACK) is holds


def certificate(value, margin, verdict=None):
    """τ = 6 and Δ = 9. These checks take Δ and the range of V as proved."""
    sections = {"attack": ATTACK, "lock_in": LockIn(9, ()), "margin": margin, "verdict": verdict}
    return ranged(instance(), value, "6 7", **sections)


def test_the_margin_takes_the_low_payoffs_and_the_high_v():
    margin = Fraction(9 * (5 - 3) - 6 * (3 - 1))
    assert "≥ 6, in every game of the ranges" in check_margin(certificate("2 3", margin))
    with refused("margin"):
        check_margin(certificate("2 3", margin + HAIR))
    with refused("not shown to be admissible"):
        check_margin(certificate("2 5", Fraction(-6 * (5 - 1))))


def test_a_positive_margin_accepts_and_nothing_rejects():
    assert check_verdict(certificate("2 3", HAIR, "accepted")).endswith("every game of the ranges")
    assert "claims nothing" in check_verdict(certificate("2 3", None, "undecided"))
    for margin, verdict in (0, "accepted"), (1, "rejected"), (-1, "rejected"):
        with refused("verdict"):
            check_verdict(certificate("2 3", Fraction(margin), verdict))


def test_a_long_margin_is_rounded_down():
    margin = 9 * (5 - 3 - HAIR) - 6 * (3 + HAIR - 1)
    assert "≥ about 5.99999999999," in check_margin(certificate(f"2 {3 + HAIR}", margin))


def test_the_whole_horizon_takes_the_low_payoffs_and_the_high_v():
    """After the lock-in come one round that earns 0, and four of the commitment that earn 1."""
    stated = certificate("2 3", None)
    stated = replace(stated, sse_range=replace(stated.sse_range, mix=ATTACK.honeypot))
    assert whole_horizon_of(stated, ATTACK, 9) == WholeHorizon(6 * 1 + 9 * 5 + 0 + 4 * 1, False)


def test_the_guarantee_takes_the_low_rewards():
    """From so low a level, it is the least reward in every round."""
    assert guaranteed_total(instance(), 0, Fraction(-1)) == 0
