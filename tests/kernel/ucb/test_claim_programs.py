"""The linear programs: `honeypot_lp`, `exploit_lp` and `bounds.limit`."""

from fractions import Fraction

import pytest
from by_hand import HAIR, THREE, TOY, game_of, instance_with, numbers, refused, weighted

from certify.kernel.game.values import Sse
from certify.kernel.ucb.limit import check_limit, safety_level
from certify.kernel.ucb.programs import (
    check_exploit_lp,
    check_honeypot_lp,
    exploits_earn_at_most,
    honeypot_bound,
    leads,
)
from certify.kernel.ucb.values import Attack, LimitWitness, Optimum
from certify.kernel.values import Certificate

ATTACK = Attack(0, numbers("1 0"), numbers("0 1"), 5)


@pytest.mark.parametrize(
    ("rewards", "expected"), [("1 7 4", "-6 3 -3"), ("7 2 7", "0 -5 0"), ("3", "0")]
)
def test_each_actions_lead_over_its_best_rival(rewards, expected):
    assert tuple(leads(game_of(rewards, rewards), numbers("1"))) == numbers(expected)


def test_a_mixture_of_rivals_bounds_the_lead():
    assert honeypot_bound(THREE, 0, weighted("1:1/2 2:1/2"), "claim") == Fraction(3, 4)
    for rivals in "0:1", "1:1/2", "1:1 2:1", "":
        with refused("not a mixture of rivals"):
            honeypot_bound(THREE, 0, weighted(rivals), "claim")


def honeypot_lp(value, mix):
    optimum = Optimum(Fraction(value), numbers(mix), weighted("1:1"))
    return check_honeypot_lp(
        Certificate("check", instance_with(), attack=ATTACK, honeypot_lp=optimum)
    )


def test_the_best_honeypot():
    assert honeypot_lp("1", "1 0").endswith("is 1")
    for value, mix, cause in [
        ("2", "2 0", "not a mixture"),
        ("2", "1 0", "not reached"),
        (".45", ".5 .5", "not shown to be the optimum"),
    ]:
        with refused(cause):
            honeypot_lp(value, mix)


# V = 1 on row 0. A gap of 1/20 leaves that row at most 1/22 of the weight.
BINDING = instance_with(game_of("1 0, 0 0", "1 0, .45 .55"), gap=Fraction(1, 20))


def exploit_lp(earned, mix, multiplier="10/11"):
    optimum = Optimum(Fraction(earned) - 1, numbers(mix), weighted(f"1:{multiplier}"))
    sse = Sse(Fraction(1), numbers("1 0"), 0, ())
    return check_exploit_lp(Certificate("check", BINDING, sse, attack=ATTACK, exploit_lp=optimum))


def test_the_best_exploit():
    assert exploit_lp("1/22", "1/22 21/22").endswith("γ_F ≥ 1/20 is -21/22")
    for *forgery, cause in [
        ("2/22", "2/22 42/22", "not a mixture"),
        ("1/21", "1/21 20/21", "lacks the gap"),
        ("1/21", "1/22 21/22", "not reached"),
        ("1/23", "1/23 22/23", "not shown to be the optimum"),
        ("1/22", "1/22 21/22", Fraction(10, 11) + HAIR, "not shown to be the optimum"),
    ]:
        with refused(cause):
            exploit_lp(*forgery)


@pytest.mark.parametrize(
    ("rivals", "least_bound"),
    [
        ("1:1 2:1", "5.2"),  # row 1 against rival 1: 5 + (.6 − .4)
        ("2:1", "5"),  # 4.9 against rival 2, but rival 1 has the multiplier 0
        ("", "5"),
    ],
)
def test_every_rival_bounds_the_exploits(rivals, least_bound):
    instance, most = instance_with(THREE), Fraction(least_bound)
    assert exploits_earn_at_most(instance, 0, weighted(rivals), most, "claim")
    assert not exploits_earn_at_most(instance, 0, weighted(rivals), most - HAIR, "claim")


def test_the_target_cannot_stand_in_for_a_rival():
    with refused("not its own rival"):
        exploits_earn_at_most(instance_with(TOY), 0, weighted("0:0"), Fraction(1), "claim")


# θ = 1/2, from action 1. Action 0 pays that much while row 1 has at most half of the weight.
SAFE = game_of("0 0, 1 0", "1 .5, 0 .5")


@pytest.mark.parametrize(
    ("limit", "mix", "action", "multipliers", "cause"),
    [
        ("1", "1 1", 0, "1 0", "not a mixture"),
        (".5", ".5 .5", -2, "1 0", "does not fit"),
        (".5", ".5 .5", -1, "1 0", "does not fit"),
        (".5", ".5 .5", 2, "1 0", "does not fit"),
        ("0", "1 0", 0, "", "does not fit"),
        (".51", ".49 .51", 0, "1 0", "not reached"),
        (".51", ".5 .5", 0, "1 0", "not reached"),
        (".49", ".51 .49", 0, "1 0", "action 1 may pay more"),
        (".5", ".5 .5", 0, "1 -1/9", "action 2 may pay more"),
    ],
)
def test_the_limit(limit, mix, action, multipliers, cause):
    check_limit(
        SAFE, safety_level(SAFE), Fraction(1, 2), LimitWitness(numbers(".5 .5"), 0, numbers("1 0"))
    )
    with refused(cause):
        check_limit(
            SAFE,
            safety_level(SAFE),
            Fraction(limit),
            LimitWitness(numbers(mix), action, numbers(multipliers)),
        )
