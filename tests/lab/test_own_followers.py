"""A user's follower, and the real river and MABWiser, against certified attacks."""

from fractions import Fraction

import pytest
from support import TOY_GAME

import certify

ATTACK = {"target": 1, "honeypot": [1, 0], "exploit": [0, 1], "honeypot_rounds": 20}
TOY = {**TOY_GAME, "horizon": 1000, "attack": ATTACK}
THREE_ACTIONS = {
    "leader_payoffs": [[0, 0, 0], [0, 0, 1]],
    "follower_payoffs": [["0.1", "0.2", 1], ["0.6", "0.7", "0.55"]],
    "horizon": 1000,
}
GAMES = {
    "given": TOY,
    "searched": THREE_ACTIONS,
    "history": {**TOY, "history": {"counts": [9, 3], "means": ["0.7", "0.4"]}},
}


def river(parameter, actions):
    bandit = pytest.importorskip("river.bandit")
    return certify.RiverFollower(bandit.UCB(delta=parameter, seed=0), actions)


def mabwiser(parameter, actions):
    mab = pytest.importorskip("mabwiser.mab")
    arms = list("cab"[:actions])
    return certify.MabwiserFollower(mab.MAB(arms, mab.LearningPolicy.UCB1(parameter)))


LIBRARIES = pytest.mark.parametrize(("library", "key"), [(river, "delta"), (mabwiser, "alpha")])


@LIBRARIES
@pytest.mark.parametrize("name", GAMES)
def test_a_real_library_escapes_in_the_certified_round(library, key, name):
    game = {**GAMES[name], "ucb": {"library": library.__name__, key: "0.14"}}
    certificate, actions = certify.check(game), len(game["leader_payoffs"][0])
    assert certificate.lock_in.rounds > 20
    (run,) = certify.simulate(game, "trap", library(0.14, actions)).runs
    assert run.escape_round == certificate.quantities.tau + certificate.lock_in.rounds + 1
    assert run.counts == certify.simulate(game).runs[0].counts
    (other,) = certify.simulate(game, "trap", library(0.15, actions)).runs
    assert other.escape_round != run.escape_round


@LIBRARIES
def test_steering_a_real_library_earns_the_floor(library, key):
    game = {**THREE_ACTIONS, "ucb": {"library": library.__name__, key: "0.14"}}
    bounds = certify.check(game).bounds
    (run,) = certify.simulate(game, "steer", library(0.14, 3)).runs
    assert bounds.floor <= run.total <= bounds.ceiling


def test_a_leader_does_not_see_the_draw_of_a_random_library_policy():
    bandit = pytest.importorskip("river.bandit")
    guessing = {"leader_payoffs": [[1, 0], [0, 1]], "follower_payoffs": [[0, 0], [0, 0]]}
    follower = certify.RiverFollower(bandit.EpsilonGreedy(epsilon=1, seed=0), 2)
    (run,) = certify.simulate({**guessing, "horizon": 400}, "myopic", follower).runs
    assert 150 < run.total < 250


class Stubborn:
    def __init__(self, action=0):
        self.action, self.heard = action, []

    def choose(self):
        return self.action

    def learn(self, action, reward):
        self.heard.append((action, reward))


def test_a_follower_hears_its_history_and_then_its_rewards():
    follower, history = Stubborn(), {"counts": [2, 1], "means": ["0.5", 0]}
    (run,) = certify.simulate(TOY, "trap", follower, c=1, history=history).runs
    assert follower.heard == [(0, 0.5)] * 2 + [(1, 0)] + [(0, 1)] * 20 + [(0, 0.45)] * 980
    assert (run.total, run.follower_total) == (980, 20 + 980 * Fraction(9, 20))


def test_a_factory_makes_a_follower_for_each_seed():
    runs = certify.simulate(TOY, "sse", lambda seed: Stubborn(seed % 2), seeds=2, seed=5).runs
    assert [run.counts for run in runs] == [(0, 1000), (1000, 0)]


@pytest.mark.parametrize(
    ("leader", "follower", "options", "message"),
    [
        ("sse", Stubborn(2), {}, r"in round 1, choose\(\) returned 2; .* from 0 to 1"),
        ("sse", Stubborn("trust"), {}, "returned 'trust'"),
        ("sse", object(), {}, r"needs the methods choose\(\)"),
        ("sse", Stubborn(), {"settings": {"gamma": 1}}, "for built-in followers"),
        ("myopic", Stubborn(), {}, r"add a method likeliest\(\)"),
    ],
)
def test_a_bad_follower(leader, follower, options, message):
    with pytest.raises(certify.InputError, match=message):
        certify.simulate(TOY, leader, follower, **options)


def test_the_adapters_refuse_other_objects():
    with pytest.raises(certify.InputError, match="pass a river policy"):
        certify.RiverFollower(object(), 2)
    with pytest.raises(certify.InputError, match="pass a MAB"):
        certify.MabwiserFollower(object())
