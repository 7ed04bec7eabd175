"""The bounds, against leaders that play a round-by-round follower."""

from dataclasses import replace
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_games import instance_keys, instances
from reference import best_pure_leader, play, trap
from support import INSTANCES, TOY_GAME, instance_of, toy

from certify.games.pure import pure
from certify.jobs.check import check_instance
from certify.jobs.instance.reader import read_instance
from certify.kernel.ucb.settings import ucb_of
from certify.model import limits


def bounds_of(instance):
    return check_instance(instance).certificate.bounds


def totals(instance, leader, **options):
    rounds = list(play(instance, leader, **options))
    return sum(own for _, own, _ in rounds), sum(theirs for _, _, theirs in rounds)


def rivals_of_the_bounds(certificate, seed):
    """Steering, trapping, random, myopic and spiteful leaders, and one that changes its mind."""
    instance, policy, random = certificate.instance, certificate.bounds.policy, Random(seed)
    game, turn = instance.game, random.randrange(instance.horizon)

    def myopic(_, action):
        return pure(max(range(game.m), key=lambda row: game.leader.at(row, action)), game.m)

    def spiteful(_, action):
        return pure(min(range(game.m), key=lambda row: game.follower.at(row, action)), game.m)

    def steer(_, action):
        return policy[action]

    yield from (myopic, spiteful, steer)
    yield lambda *_: pure(random.randrange(game.m), game.m)
    for first, second in ((spiteful, steer), (spiteful, myopic), (steer, myopic)):
        yield lambda t, action, a=first, b=second: (a if t <= turn else b)(t, action)
    if certificate.attack:
        yield trap(instance, certificate.attack)


def require_bounds_hold(certificate, seed, **options):
    instance, bounds = certificate.instance, certificate.bounds
    earned, paid = totals(instance, lambda _, action: bounds.policy[action], **options)
    assert earned >= bounds.floor
    assert bounds.follower_under_policy.at_least <= paid <= bounds.follower_under_policy.at_most
    for leader in rivals_of_the_bounds(certificate, seed):
        earned, paid = totals(instance, leader, **options)
        assert earned <= bounds.ceiling
        assert paid >= bounds.follower_at_least
    assert bounds.limit >= certificate.sse.value


@given(instances(rounds=(1, 150), rows=(1, 4), columns=(1, 4)), st.integers())
def test_no_leader_breaks_the_bounds(instance, seed):
    require_bounds_hold(check_instance(instance).certificate, seed)


@given(instances(rounds=(1, 9), rows=(2, 3), columns=(2, 3)))
def test_the_exact_optimum_lies_under_the_ceiling(instance):
    bounds = bounds_of(instance)
    assert best_pure_leader(instance, lambda own, _: own) <= bounds.ceiling
    assert -best_pure_leader(instance, lambda _, theirs: -theirs) >= bounds.follower_at_least


@given(
    instance_keys(rounds=(1, 80), columns=(2, 3), c=st.sampled_from([["0.05", "0.2"], [1, 2]])),
    st.sampled_from([0, Fraction(1, 3), 1]),
)
def test_the_bounds_hold_across_a_range_of_c(keys, share):
    certificate = check_instance(instance_of(**keys)).certificate
    low, high = ucb_of(certificate.instance).c_squared
    require_bounds_hold(certificate, 0, c_squared=low + share * (high - low))


@pytest.mark.parametrize(
    ("c", "floor", "ceiling"), [("0.2", 199_997, 199_999), (2, 199_774, 199_999)]
)
def test_the_toy(c, floor, ceiling):
    bounds = bounds_of(toy(c))
    assert floor <= bounds.floor <= bounds.ceiling <= ceiling
    assert (bounds.limit, bounds.verdict) == (1, "exploitable")


def test_no_admissible_attack_is_not_no_attack():
    game = {**TOY_GAME, "follower_payoffs": [[0, "0.01"], ["0.9", 1]]}
    certificate = check_instance(instance_of(**game, horizon=200_000, ucb={"c": "0.2"})).certificate
    assert (certificate.scope, certificate.bounds.verdict) == ("none_admissible", "exploitable")


def test_a_lone_action_gives_both_bounds_exactly():
    game = {"leader_payoffs": [[1], [3]], "follower_payoffs": [[1], [0]]}
    bounds = bounds_of(instance_of(**game, horizon=100, ucb={"c": 1}))
    assert (bounds.floor, bounds.ceiling, bounds.verdict) == (300, 300, "no_gain")


def test_a_long_commitment_does_not_cost_the_bounds(monkeypatch):
    """V is a long fraction in a zero-sum game, but enters none of the ceiling's steps."""
    monkeypatch.setattr(limits, "CHECKING_WORK", 300)
    leader = np.random.default_rng(0).random((20, 20))
    game = {"leader_payoffs": leader.tolist(), "follower_payoffs": (-leader).tolist()}
    assert bounds_of(instance_of(**game, horizon=10**6, ucb={"c": 1})) is not None


def test_the_bounds_approach_the_limit():
    instance = read_instance(INSTANCES / "marketplace.yaml")
    bounds = bounds_of(replace(instance, horizon=10**18))
    for bound in (bounds.floor, bounds.ceiling):
        assert abs(bound / 10**18 - bounds.limit) < Fraction(1, 10**5)


@pytest.mark.parametrize(
    ("name", "verdict"), [("broker", "exploitable"), ("no-gain", "no_gain"), ("toy-open", "open")]
)
def test_shipped_instances_show_the_three_verdicts(name, verdict):
    certificate = check_instance(read_instance(INSTANCES / f"{name}.yaml")).certificate
    assert certificate.bounds.verdict == verdict
    assert certificate.sse.value < certificate.instance.game.leader.most()
