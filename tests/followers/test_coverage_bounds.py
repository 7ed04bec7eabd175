"""Each follower's bounds in coverage form, against play and against the listed form's."""

from dataclasses import replace
from fractions import Fraction
from itertools import islice
from math import sqrt
from random import Random
from statistics import fmean, stdev

import numpy as np
import pytest
from hypothesis import given, settings
from security_games import as_mixture, game_inside, listed, random_instance, randoms
from support import INSTANCES

import certify
from certify.followers.choice import Choice, settled
from certify.games.coverage.value import solve_coverage
from certify.jobs.check import check_instance
from certify.jobs.instance.reader import read_instance
from certify.kernel.game.drawn import negated
from certify.lab import plan
from certify.lab.coverage import CoverageFamily
from certify.lab.match import Match
from certify.lab.pairing import Pairing
from certify.model.errors import InputError

KINDS = ("ucb", "epsilon-greedy", "exp3", "swap-hedge", "guard")
HARBOUR = INSTANCES / "harbour.yaml"


def follower_of(kind):
    own = {"ucb": {"c": 2}, "guard": {"learner": {"kind": "epsilon-greedy"}}}
    return {"kind": kind, **own.get(kind, {})}


def is_clearly_above(totals, bound):
    totals = list(map(float, totals))
    return fmean(totals) - 6 * stdev(totals) / sqrt(len(totals)) > bound + 1e-6


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=settings().max_examples // 10)
@given(random=randoms())
def test_play_with_listed_assignments_keeps_the_bounds(kind, random):
    """The simulator gets only real assignments, so it knows nothing of the coverage form."""
    keys = {"horizon": 5_000, "follower": follower_of(kind)}
    instance = settled(random_instance(random, random.random() < 0.4, **keys))
    bounds, game = check_instance(instance).certificate.bounds, instance.game
    played = listed(game_inside(random, instance))

    def runs(leader):
        pairing = Pairing(Match(played, leader), Choice.of(instance.follower))
        return [pairing.play(seed) for seed in range(8)]

    policy = [as_mixture(game, game.answer(bounds.policy, k)) for k in range(game.n)]
    steered, span = runs(plan.steer(played.game, policy)), bounds.follower_under_policy
    assert not is_clearly_above([-run.total for run in steered], -bounds.floor)
    assert not is_clearly_above([-run.follower_total for run in steered], -span.at_least)
    assert not is_clearly_above([run.follower_total for run in steered], span.at_most)
    if blind := bounds.blind:
        fixed = runs(plan.fixed(played.game, as_mixture(game, blind.mix)))
        assert not is_clearly_above([-run.total for run in fixed], -blind.floor)
    starving = plan.myopic(replace(played.game, leader=negated(played.game.follower)))
    for each in (steered, runs(plan.myopic(played.game)), runs(starving)):
        assert not is_clearly_above([run.total for run in each], bounds.ceiling)
        assert not is_clearly_above(
            [-run.follower_total for run in each], -bounds.follower_at_least
        )


@pytest.mark.parametrize("kind", KINDS)
def test_the_bounds_are_close_to_those_of_the_listed_form(kind):
    found = []
    for form in ({}, {"form": "coverage"}):
        game = certify.sse(INSTANCES / "security.yaml").data["instance"]["security"] | form
        found.append(certify.check({"security": game}, horizon=10**8, follower=follower_of(kind)))
    theirs, ours = (each.bounds for each in found)
    slack = 10**8 * Fraction(15, 100)  # a hundredth of the payoffs' spread
    assert ours.floor >= theirs.floor - slack
    assert ours.ceiling <= theirs.ceiling + slack
    assert ours.follower_at_least >= theirs.follower_at_least - slack
    assert found[1].loss[0] >= found[0].loss[0] - Fraction(15, 100)
    assert certify.verify(found[1].data)


@pytest.mark.parametrize("leader", [None, "sse", "myopic", "reactive"])
def test_every_leader_plays_coverages(leader):
    played = certify.simulate(HARBOUR, leader, horizon=300)
    game = played._value.instance.game
    assert all(map(game.is_coverage, played._value.plan.mixtures))
    assert played.data["runs"][0]["pathwise_bound"] is None
    assert "Σλ" not in repr(played)


def test_so_does_every_leader_that_a_search_tries():
    instance = read_instance(HARBOUR)
    sse = solve_coverage(instance.game)
    family, random = CoverageFamily(instance, sse.coverage, sse.response, True), Random(0)
    for recipe in islice(family.first_tries(), 15):
        assert all(
            map(instance.game.is_coverage, family.plan(family.varied(recipe, random)).mixtures)
        )


class Patrol:
    def __init__(self, coverage):
        self.choose, self.observe = lambda: coverage, lambda action: None


def test_a_leader_of_ones_own_gives_a_coverage():
    def total(leader):
        return certify.simulate(HARBOUR, leader, horizon=300).runs[0].total

    chances = np.array([1, 0.75, 0.25, 0.5, 0.5, 1, 1] + [0] * 23)
    assert total(Patrol(chances)) == pytest.approx(total(chances))
    for wrong in (chances / 5, np.eye(30)[0] * 5):
        for leader in (wrong, Patrol(wrong)):
            with pytest.raises(InputError, match=r"30 chances from 0 to 1, .* sum to 5"):
                total(leader)
    with pytest.raises(InputError, match="a honeypot is left out in coverage form"):
        total("trap")
