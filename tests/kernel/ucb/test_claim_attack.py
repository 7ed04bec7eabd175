"""`attack`, `quantities` and `obstacles`: Assumptions 3.1 and 3.2 at their edges."""

from dataclasses import asdict, replace
from fractions import Fraction

import pytest
from by_hand import HAIR, THREE, TOY, TOY_SSE, game_of, instance_with, numbers, refused, weighted

from certify.kernel.ucb.admissible import (
    check_attack,
    check_quantities,
    is_admissible,
    is_exploit,
)
from certify.kernel.ucb.obstacles import check_obstacles
from certify.kernel.ucb.setbacks import Obstacle
from certify.kernel.ucb.values import Attack, Optimum, Quantities
from certify.kernel.values import Certificate

ATTACK = Attack(0, numbers("1 0"), numbers("0 1"), 5)
TIE = TOY_SSE.mix  # both actions pay the follower 1/2


def test_an_exploit_beats_v_strictly_and_has_at_least_the_gap():
    """L* = 1 and γ_F = 1/10."""
    gap, exploit = Fraction(1, 10), ATTACK.exploit
    assert is_exploit(instance_with(gap=gap), 1 - HAIR, 0, exploit)
    assert not is_exploit(instance_with(gap=gap), Fraction(1), 0, exploit)
    assert not is_exploit(instance_with(gap=gap + HAIR), 1 - HAIR, 0, exploit)


def test_a_honeypot_leads_strictly():
    instance, baiting = instance_with(), (TIE[0] + HAIR, TIE[1] - HAIR)
    assert is_admissible(instance, TOY_SSE.value, replace(ATTACK, honeypot=baiting))
    assert not is_admissible(instance, TOY_SSE.value, replace(ATTACK, honeypot=TIE))
    assert not is_admissible(instance, TOY_SSE.value, replace(ATTACK, exploit=TIE))


def attack(instance, **changes):
    return check_attack(Certificate("check", instance, attack=replace(ATTACK, **changes)))


@pytest.mark.parametrize("keys", [{"target": 1}, {"honeypot_rounds": 0}, {"honeypot_rounds": 98}])
def test_an_attack_at_the_edge_is_well_formed(keys):
    assert attack(instance_with(), **keys) == attack(instance_with(**keys), **keys)


@pytest.mark.parametrize(
    ("given", "forgery", "cause"),
    [
        ({"game": game_of("0, 1", "1, 0")}, {}, "has no rival"),
        ({}, {"target": -1}, "attack.target"),
        ({}, {"target": 2}, "attack.target"),
        ({}, {"honeypot": numbers("2 -1")}, "attack.honeypot: is not a mixture"),
        ({}, {"exploit": numbers("0 2")}, "attack.exploit: is not a mixture"),
        ({}, {"honeypot_rounds": -1}, "does not fit the horizon"),
        ({}, {"honeypot_rounds": 99}, "does not fit the horizon"),
        ({"honeypot_rounds": 4}, {}, "not what the instance gives"),
    ],
)
def test_an_ill_formed_attack(given, forgery, cause):
    with refused(cause):
        attack(instance_with(**given), **forgery)


def test_the_quantities():
    """The honeypot pays the follower (.55, .15, .4) and the leader (.5, 1, 1.5)."""
    true = Quantities(*numbers(".55 .4 .4 .2 5 .5"), tau=3 + 7, z=Fraction(7, 10))
    certificate = Certificate(
        "check",
        instance_with(THREE),
        attack=Attack(0, numbers(".5 0 .5"), numbers("0 1 0"), 7),
        honeypot_lp=Optimum(true.z, (), ()),
    )
    assert check_quantities(replace(certificate, quantities=true))
    for key, value in asdict(true).items():
        with refused(f"quantities.{key}"):
            check_quantities(replace(certificate, quantities=replace(true, **{key: value + HAIR})))


def obstacles(instance, *entries, value=TOY_SSE.value):
    listed = tuple(Obstacle(target, name, weighted(rivals)) for target, name, rivals in entries)
    sse = replace(TOY_SSE, value=value)
    return check_obstacles(Certificate("check", instance, sse, obstacles=listed))


def test_a_target_that_at_best_ties_has_no_honeypot():
    tied, ahead = (game_of("0 0, 1 0", f"{reward} 1, 0 1") for reward in (1, 1 + HAIR))
    assert obstacles(instance_with(tied, target=0), (0, "3.1", "1:1"))
    with refused("3.1 is not shown to fail for 1"):
        obstacles(instance_with(ahead, target=0), (0, "3.1", "1:1"))


def test_a_target_that_never_beats_v_has_no_exploit():
    both = (0, "3.2", ""), (1, "3.2", "")
    assert obstacles(instance_with(TOY), *both, value=Fraction(1))
    with refused("3.2 is not shown to fail for 1"):
        obstacles(instance_with(TOY), *both, value=1 - HAIR)


def test_no_target_may_be_left_out():
    assert obstacles(instance_with(target=1), (1, "3.2", ""))
    for instance in instance_with(), instance_with(target=0):
        with refused("each target in turn"):
            obstacles(instance, (1, "3.2", ""))


@pytest.mark.parametrize(
    ("key", "assumption", "fit"),
    [
        ("honeypot", "3.1", (TIE[0] + HAIR, TIE[1] - HAIR)),
        ("exploit", "3.2", (TIE[0] - HAIR, TIE[1] + HAIR)),
    ],
)
def test_a_given_mixture_is_its_own_witness(key, assumption, fit):
    assert obstacles(instance_with(target=0, **{key: TIE}), (0, assumption, ""))
    for mix, rivals in (fit, ""), (TIE, "1:1"):
        with refused("not shown to fail"):
            obstacles(instance_with(target=0, **{key: mix}), (0, assumption, rivals))
