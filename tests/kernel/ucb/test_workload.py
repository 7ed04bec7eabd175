"""The steps that the budget charges for a certificate about UCB."""

from dataclasses import replace

import pytest
from by_hand import game_of, instance_with, stored

from certify.kernel.ucb.checks import CHECKS
from certify.kernel.ucb.phased.values import PhasedWitness
from certify.kernel.ucb.setbacks import Exploration, Survival
from certify.kernel.ucb.values import Dominance, FloorWitness, LockIn, Streak, Switch
from certify.kernel.values import Certificate

PATH = (Streak(0, 1),) * 3
EXACT = LockIn(1, (1, 1), switch=Switch((), (), PATH))
BOXED = LockIn(1, (1,), exploration=Exploration((), (), (1,) * 6))


def steps(m=1, n=2, **sections):
    """For the attack, and for the bounds. With one row and two actions, an item is 10 steps."""
    rows = ",".join(["1 " * n] * m)
    certificate = Certificate("check", instance_with(game_of(rows, rows)), **sections)
    return [count for count, _ in CHECKS.workload(certificate)]


@pytest.mark.parametrize(
    ("m", "n", "expected"), [(2, 3, [15, 30]), (20, 5, [25, 1 + 250]), (11, 9, [45, 450])]
)
def test_the_steps_of_a_game(m, n, expected):
    assert steps(m, n) == expected


@pytest.mark.parametrize(
    ("sections", "stretches"),
    [
        ({"lock_in": EXACT}, 5),
        ({"lock_in": EXACT, "survives": Survival(1, BOXED, 1)}, 12),
        ({"dominance": Dominance(True, 1, PATH)}, 3),
        ({"dominance": Dominance(True)}, 0),
    ],
)
def test_each_stretch_adds_steps(sections, stretches):
    assert steps(**sections) == [10 * (1 + stretches), 10]


def test_each_cell_and_phase_adds_steps():
    bounds = stored("toy").bounds
    plain = replace(bounds.ceiling_witness, cells=(None,) * 4)
    assert steps(bounds=replace(bounds, ceiling_witness=plain))[1] == 10 * (1 + 4)
    assert steps(bounds=replace(bounds, ceiling_witness=None))[1] == 10
    phased = replace(
        bounds,
        phased_witness=PhasedWitness((), (None,) * 2, (None,) * 3, None),
        blind_witness=FloorWitness(0, 0, (), (None,) * 5),
    )
    assert steps(bounds=phased)[1] == 10 * (1 + (3 + 10) * (1 + 2) + 5)
