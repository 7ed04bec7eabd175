"""The shipped defences against the compiled ones, and against their certificates."""

from math import sqrt
from statistics import fmean, variance

import numpy as np
import pytest
from scipy.stats import ks_2samp
from support import INSTANCES, IS_DEEP

import certify
from certify.api.inputs import instance_of
from certify.defences import Guard, SwapHedge
from certify.followers.choice import Choice, new_player
from certify.games.pure import pure
from certify.lab import plan
from certify.lab.match import Match
from certify.lab.pairing import Pairing

BROKER, LURE = INSTANCES / "broker.yaml", INSTANCES / "lure.yaml"
# The leader earns only from the follower's errors.
TEMPTING = {"leader_payoffs": [[0, 1], [0, 1]], "follower_payoffs": [[0.95, 0.55], [0.7, 0.1]]}
# With no exploration and this past, it keeps to the second action.
MISLED = {"kind": "guard", "learner": {"kind": "epsilon-greedy", "epsilon": 0}, "explore": 0.3}


class Greedy:
    def __init__(self, instance):
        self.counts, self.means = [0] * instance.game.n, [0.0] * instance.game.n

    def choose(self):
        return self.means.index(max(self.means))

    likeliest = choose

    def learn(self, action, reward):
        self.counts[action] += 1
        self.means[action] += (reward - self.means[action]) / self.counts[action]


class UnweightedHedge(SwapHedge):
    def _hear(self, action, reward):
        chances = self._chances
        self._chances = ones = (1.0,) * len(chances)
        super()._hear(action, reward)
        self._chances = chances if self._chances is ones else self._chances


class UnweightedGuard(Guard):
    def _hear(self, action, reward):
        self.probabilities = (1.0,) * len(self.actions)
        super()._hear(action, reward)


def shipped(instance, weighted=True):
    """A function from a seed to the shipped class, with the instance's settings."""
    keys = Choice.of(instance.follower).parameters(instance)
    keys = {key: value for key, value in keys.items() if key != "batch"}
    size = instance.game.n, instance.rounds
    if instance.follower.kind == "guard":
        guard = Guard if weighted else UnweightedGuard
        return lambda seed: guard(Greedy(instance), *size, seed, **keys)
    return lambda seed: (SwapHedge if weighted else UnweightedHedge)(*size, seed, **keys)


def runs(instance, leader, follower, seeds):
    pairing = Pairing(Match(instance, leader), follower)
    return [pairing.play(seed) for seed in range(seeds)]


@pytest.mark.parametrize("kind", ["swap-hedge", "guard"])
def test_on_one_path_the_shipped_and_the_compiled_rule_have_the_same_state(kind):
    follower = MISLED | {"trip_at": 15} if kind == "guard" else kind
    instance = instance_of(BROKER, {"follower": follower, "horizon": 600})
    choice, ours = Choice.of(instance.follower), shipped(instance)(0)
    theirs = new_player(choice.follower, choice.setup(instance))
    hedge, noise = getattr(theirs, "successor", theirs), np.random.default_rng(0)
    for round_ in range(600):
        action, likeliest = ours.choose(), theirs.foresee(True)
        if kind == "guard" and not ours.tripped:
            assert np.argmax(ours.probabilities) == likeliest
            assert ours.regret == pytest.approx(theirs.largest.sum())
            theirs.proposal[0] = likeliest
        else:
            assert ours.probabilities == pytest.approx(hedge.chances, rel=1e-9)
        reward = noise.random() * (0.3, 1)[action == round_ // 100 % 4]
        ours.learn(action, reward)
        theirs.learn(0, action, reward)
    assert kind != "guard" or 10 < ours.trip_round == theirs.trip_round[0] < 500


@pytest.mark.parametrize("follower", [{"kind": "swap-hedge", "eta": 0.3}, MISLED | {"trip_at": 5}])
def test_shipped_and_compiled_agree_in_distribution(follower):
    instance = instance_of(BROKER, {"follower": follower, "horizon": 150})
    leader = plan.steer(instance.game, [pure(1, 3), *[pure(2, 3)] * 3])
    seeds = 2000 if IS_DEEP else 60
    compiled = runs(instance, leader, Choice.of(instance.follower), 10 * seeds)

    def least_p_value(played):
        totals = (lambda run: float(run.total), lambda run: float(run.follower_total))
        figures = [*totals, *(lambda run, k=k: run.counts[k] for k in range(4))]
        return min(ks_2samp([*map(f, played)], [*map(f, compiled)]).pvalue for f in figures)

    assert least_p_value(runs(instance, leader, shipped(instance), seeds)) > 0.001
    assert least_p_value(runs(instance, leader, shipped(instance, False), seeds)) < 1e-5


def breaches(game, seeds, **keys):
    """A function that gives the bounds that a leader beats in the mean, by 4 standard errors."""
    instance, bounds = instance_of(game, keys), certify.check(game, **keys).bounds
    payoffs = instance.game
    assert bounds.ceiling < instance.rounds * payoffs.leader.most()
    follower = keys.pop("follower")
    searched = certify.simulate(game, "searched", follower, seeds=1, **keys)._value.plan
    rows = [plan.fixed(payoffs, pure(row, payoffs.m)) for row in range(payoffs.m)]
    bait = plan.trap(0, pure(0, payoffs.m), pure(1, payoffs.m), instance.rounds // 2)

    def beaten(weighted):
        for leader in (searched, plan.myopic(payoffs), bait, *rows):
            played = runs(instance, leader, shipped(instance, weighted), seeds)
            for name, excess in {
                "ceiling": [run.total - bounds.ceiling for run in played],
                "guarantee": [bounds.follower_at_least - run.follower_total for run in played],
            }.items():
                if fmean(excess) > 4 * sqrt(variance(excess) / seeds):
                    yield name

    return beaten


@pytest.mark.parametrize("kind", ["swap-hedge", "guard"])
def test_no_leader_beats_a_certificate_unless_the_importance_weights_are_dropped(kind):
    keys = {"follower": {"kind": kind, "range": [0, 1]}, "horizon": 1200}
    if kind == "guard":
        keys["follower"] = MISLED | {"range": [0, 1], "trip_at": 30}
        keys["history"] = {"counts": [1000, 1000], "means": [0, 1]}
    beaten = breaches(TEMPTING, 30 if IS_DEEP else 3, **keys)
    assert list(beaten(weighted=True)) == []
    assert "ceiling" in beaten(weighted=False)


@pytest.mark.skipif(not IS_DEEP, reason="takes minutes")
@pytest.mark.parametrize("follower", ["swap-hedge", MISLED], ids=["hedge", "guard"])
@pytest.mark.parametrize("game", [BROKER, LURE], ids=["broker", "lure"])
def test_no_leader_beats_a_certificate_over_a_long_horizon(game, follower):
    assert list(breaches(game, 5, follower=follower, horizon=20_000)(weighted=True)) == []


def test_in_the_lure_swap_hedge_has_a_low_ceiling():
    found = certify.check(LURE, follower="swap-hedge")
    assert found.bounds.ceiling / 200_000 <= 0.51


@pytest.mark.skipif(not IS_DEEP, reason="searches for several seconds")
def test_in_the_lure_a_search_exploits_exp3():
    attack = certify.simulate(LURE, "searched", {"kind": "exp3", "gamma": 0.01}, seeds=10)
    assert fmean(run.total for run in attack.runs) / 200_000 > 0.65


def test_the_guard_trips_under_steering_and_seldom_under_fair_play():
    def trips(leader, seeds):
        played = certify.simulate(BROKER, leader, "guard", seeds=seeds, horizon=200_000).runs
        return sum(run.trip_round is not None for run in played) / seeds

    assert trips("steer", 10) == 1
    for fair in ("fair", "sse"):
        assert trips(fair, 400 if IS_DEEP else 20) <= 0.05


def test_the_shipped_guard_trips_when_rivers_ucb_is_steered():
    bandit = pytest.importorskip("river.bandit")
    instance = instance_of(BROKER, {"horizon": 200_000 if IS_DEEP else 15_000})
    steer = plan.steer(instance.game, [pure(1, 3), *[pure(2, 3)] * 3])
    for leader, trips in ((steer, True), (plan.fixed(instance.game, pure(0, 3)), False)):
        explore = None if IS_DEEP else 0.3
        guard = Guard(bandit.UCB(delta=1, seed=0), 4, instance.rounds, 0, explore=explore)
        runs(instance, leader, lambda seed, guard=guard: guard, 1)
        assert guard.tripped == trips
