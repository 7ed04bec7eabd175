"""A user's follower and leader, and the real river and MABWiser, against certified attacks."""

from fractions import Fraction

import pytest
from support import IS_DEEP, TOY_GAME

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


class Grudging:
    """The built-in `reactive` on the toy: it baits for one round after the follower leaves."""

    def __init__(self, seed=0):
        self.last = 0

    def choose(self):
        return [self.last, 1 - self.last]

    def observe(self, action):
        self.last = action


class Returning(Grudging):
    def __init__(self, mixture):
        self.choose = lambda: mixture


@pytest.mark.parametrize("follower", ["ucb", "epsilon-greedy", lambda seed: Stubborn(seed)])
def test_a_leader_of_your_own_plays_as_its_built_in_twin(follower):
    keys = {"c": "0.5", "noise": "bernoulli", "seeds": 2, "horizon": 300}
    own, twin = (certify.simulate(TOY, each, follower, **keys) for each in (Grudging, "reactive"))
    assert [(r.total, r.counts) for r in own.runs] == [(r.total, r.counts) for r in twin.runs]


@pytest.mark.parametrize("mixture", [[0.25, 0.75], "1/4, 3/4", {"bait": 0.25, "squeeze": "3/4"}])
def test_a_fixed_mixture_in_any_spelling(mixture):
    keys = {"leader_actions": ["bait", "squeeze"]}
    assert certify.simulate(TOY, mixture, Stubborn(), **keys).runs[0].total == 750


@pytest.mark.parametrize(
    ("leader", "message"),
    [
        ([0.5, 0.6], "sum to exactly 1"),
        ("1,0,0", "2 weights"),
        (Returning([1, 1]), r"in round 1, choose\(\) returned \[1, 1\]"),
        (Returning([float("nan"), 1]), "returned"),
        (Returning(0), "return 2 weights"),
        (object(), r"choose\(\) and observe\(action\)"),
    ],
)
def test_a_bad_leader(leader, message):
    with pytest.raises(certify.InputError, match=message):
        certify.simulate(TOY, leader, c=1)


class Forgetful:
    """Greedy on means that forget. It has no `likeliest`."""

    def __init__(self, seed=0):
        self.means = [1.0, 1.0]

    def choose(self):
        return self.means.index(max(self.means))

    def learn(self, action, reward):
        self.means[action] += 0.1 * (reward - self.means[action])


def test_the_search_attacks_a_learner_of_your_own(short_search):
    game = TOY_GAME["leader_payoffs"], [[1, 0], ["0.4", 1]]
    found = certify.simulate(game, "searched", Forgetful(), horizon=200, seeds=30)
    assert found.gain_at_least > 0 and found.data["leader"]["style"] != "steer"
    assert "Each run played a copy" in found.data["notes"][0]


def test_your_own_players_in_a_sweep_and_in_the_table_of_defences():
    alone = certify.simulate(TOY, Grudging, Forgetful, horizon=100).runs[0].total
    for workers in (None, 2)[: 1 + IS_DEEP]:
        players = {"leader": Grudging(), "follower": Forgetful, "workers": workers}
        swept = certify.sweep(TOY, {"horizon": [100, 200]}, "total", **players)
        assert swept.rows[0][1] == alone < swept.rows[1][1]
    table = certify.compare_defences(TOY, Grudging, follower=Forgetful, seeds=1, horizon=100)
    first, *others = table.data["defences"]
    assert (first["follower"], first["leaders"]["own"]["runs"][0]["total"]) == ("own", alone)
    assert len(others) > 5 and "your leader against your follower" in " ".join(repr(table).split())
