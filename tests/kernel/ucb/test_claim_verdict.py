"""`margin`, `whole_horizon`, `survives`, `scope` and `verdict`, with accounts kept on paper."""

from dataclasses import asdict, replace
from fractions import Fraction

import pytest
from by_hand import HAIR, TOY_SSE, game_of, instance_with, numbers, refused

from certify.kernel.game.values import Sse
from certify.kernel.ucb.setbacks import Exploration, Survival
from certify.kernel.ucb.survival import check_survival
from certify.kernel.ucb.values import Attack, LockIn, WholeHorizon
from certify.kernel.ucb.verdict import (
    check_margin,
    check_scope,
    check_verdict,
    check_whole_horizon,
)
from certify.kernel.values import Certificate

# τ = 6. The honeypot earns (2, 1) and the exploit (5, −3), so H_min = 1 and L* = 5.
GAME = game_of("2 1, 5 -3, 6 7", "1 0, .45 .55, 0 0")
ATTACK = Attack(0, numbers("1 0 0"), numbers("0 1 0"), 4)
RANGE = "1/100 1/25"


def certificate(locked, value=3, **keys):
    """These checks take V and Δ as proved. The commitment earns (6, 7)."""
    sse = Sse(Fraction(value), numbers("0 0 1"), 0, ())
    instance = instance_with(GAME, 20, **keys)
    return Certificate("check", instance, sse, attack=ATTACK, lock_in=LockIn(locked, ()))


@pytest.mark.parametrize(("keys", "relation"), [({}, "= 6"), ({"c_squared": RANGE}, "≥ 6")])
def test_the_margin(keys, relation):
    true = replace(certificate(9, **keys), margin=Fraction(9 * (5 - 3) - 6 * (3 - 1)))
    assert relation in check_margin(true)
    with refused("margin"):
        check_margin(replace(true, margin=true.margin + HAIR))


@pytest.mark.parametrize(("value", "says"), [(5, "≥ -24, for every c"), (6, "= -39 with the Δ")])
def test_a_margin_is_no_lower_bound_where_a_locked_round_loses(value, says):
    margin = Fraction(9 * (5 - value) - 6 * (value - 1))
    assert says in check_margin(replace(certificate(9, value, c_squared=RANGE), margin=margin))
    assert check_margin(replace(certificate(9, value), margin=margin)).endswith(f"= {margin}")


@pytest.mark.parametrize(
    ("locked", "keys", "total"),
    [
        (14, {}, 6 + 14 * 5),
        (13, {}, 6 + 13 * 5 - 3),
        (9, {}, 6 + 9 * 5 - 3 + 4 * 6),
        (9, {"c_squared": RANGE}, 6 + 9 * 5 - 3 + 4 * 5),  # it may stay locked in, and earn L*
    ],
)
def test_the_whole_horizon(locked, keys, total):
    tie = Fraction(total, 20)
    for value, beats, words in (tie, False, "does not exceed"), (tie - HAIR, True, "exceeds"):
        true = certificate(locked, value, **keys)
        assert words in check_whole_horizon(replace(true, whole_horizon=WholeHorizon(total, beats)))
        for forgery in WholeHorizon(total + HAIR, beats), WholeHorizon(total, not beats):
            with refused("whole_horizon"):
                check_whole_horizon(replace(true, whole_horizon=forgery))


@pytest.mark.parametrize(
    ("stated", "verdict", "words"),
    [
        (certificate(6, 3 - HAIR), "accepted", "the leader beats V"),
        (certificate(6), "rejected", "this attack fails"),  # a margin of exactly 0
        (certificate(6, c_squared=RANGE), "rejected", "only a lower bound"),
        (certificate(9, gap=Fraction(1)), "rejected", "this attack fails"),
        (certificate(9, gap=Fraction(1), c_squared=RANGE), "rejected", "this attack fails"),
        (replace(certificate(9), attack=None, obstacles=()), "rejected", "every attack fails"),
    ],
)
def test_the_verdict(stated, verdict, words):
    assert words in check_verdict(replace(stated, verdict=verdict))
    assert "claims nothing" in check_verdict(replace(stated, verdict="undecided"))
    with refused("verdict"):
        check_verdict(replace(stated, verdict="rejected" if verdict == "accepted" else "accepted"))


def test_a_rejection_needs_an_attack_or_obstacles():
    with refused("obstacles: is missing"):
        check_verdict(replace(certificate(9), attack=None, verdict="rejected"))


def test_the_scope():
    searched, given = certificate(9), certificate(9, **asdict(ATTACK))
    blocked = replace(searched, attack=None, obstacles=())
    assert "this attack alone" in check_scope(replace(searched, scope="best_found"))
    assert "this attack alone" in check_scope(replace(given, scope="given"))
    assert "every attack" in check_scope(replace(blocked, scope="none_admissible"))
    for stated, scope, cause in [
        (searched, "given", "scope"),
        (given, "best_found", "scope"),
        (blocked, "best_found", "attack: is missing"),
        (replace(blocked, obstacles=None), "none_admissible", "obstacles: is missing"),
        (replace(blocked, attack=ATTACK), "none_admissible", "an attack is named"),
    ]:
        with refused(cause):
            check_scope(replace(stated, scope=scope))


def survival(sigma, locked=21, extra=0, **keys):
    """In the toy game with τ = 2 the margin is (Δ − 20)/11. With little noise Δ is endless."""
    instance = instance_with(c_squared="1/100", sigma="1/2", **keys)
    attack = Attack(0, numbers("1 0"), numbers("0 1"), 0)
    lock_in = LockIn(locked, (locked,), exploration=Exploration((1,), (1,), ()))
    survives = Survival(Fraction(sigma), lock_in, Fraction(locked - 20, 11) + extra)
    return check_survival(Certificate("check", instance, TOY_SSE, attack=attack, survives=survives))


@pytest.mark.parametrize(
    ("forgery", "cause"),
    [
        ({"sigma": 0}, "not a smaller σ"),
        ({"sigma": "1/2"}, "not a smaller σ"),
        ({"sigma": "1/3"}, "may escape earlier"),
        ({"extra": HAIR}, "survives.margin"),
        ({"locked": 20}, "is not accepted"),
        ({"gap": Fraction(1)}, "is not accepted"),
    ],
)
def test_an_attack_survives_a_smaller_noise(forgery, cause):
    assert "at σ = 1/100 the attack is accepted" in survival("1/100")
    with refused(cause):
        survival(**{"sigma": "1/100", **forgery})
