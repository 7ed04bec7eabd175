"""certify.defences as a program uses it."""

import pickle
import subprocess
import sys
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from support import INSTANCES

import certify
from certify.defences import Guard, SwapHedge

BROKER = INSTANCES / "broker.yaml"
MEANS = (0.2, 0.8, 0.5)
NAMES = ["A", "B", "C"]


class Stubborn:
    def __init__(self, action=0):
        self.action, self.heard = action, []

    def choose(self):
        return self.action

    def learn(self, action, reward):
        self.heard.append((action, reward))


def river_ucb():
    return pytest.importorskip("river.bandit").UCB(delta=1, seed=0)


def mabwiser_ucb(arms=NAMES):
    mab = pytest.importorskip("mabwiser.mab")
    return mab.MAB(list(arms), mab.LearningPolicy.UCB1(1))


MAKERS = {
    "hedge": lambda **keys: SwapHedge(3, 2000, **keys),
    "guard": lambda **keys: Guard(Stubborn(), 3, 2000, **{"trip_at": 60, "explore": 0.3} | keys),
    "river": lambda **keys: Guard(river_ucb(), 3, 2000, **keys),
    "mabwiser": lambda **keys: Guard(mabwiser_ucb(), 3, 2000, **keys),
    "guarded hedge": lambda **keys: Guard(SwapHedge(3, 2000, 1), 3, 2000, **keys),
}
each_defence = pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)


def play(learner, rounds):
    path = []
    for _ in range(rounds):
        action = learner.choose()
        learner.learn(action, MEANS[action])
        path.append((action, learner.probabilities))
    return path


@pytest.mark.parametrize(
    ("line", "more"),
    [
        ("from certify.defences import Guard, SwapHedge", ["certify.kernel", "certify.formulas"]),
        (
            "import certify; d = certify.defences; Guard, SwapHedge = d.Guard, d.SwapHedge",
            [],
        ),
    ],
)
def test_they_import_no_solver_and_no_compiler(line, more):
    banned = ["numba", "llvmlite", "cvxpy", "scipy", "z3", "flint", "sympy", "river", *more]
    code = f"""{line}
import sys
guard = Guard(SwapHedge(3, 100), 3, 100, trip_at=0)
for _ in range(100):
    guard.learn(guard.choose(), 0.25)
print(guard.tripped, [name for name in {banned} if name in sys.modules])"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "True []\n", done.stderr


@each_defence
def test_each_learns_and_survives_pickling_in_any_round(make):
    learner = make(seed=5)
    for rounds in (0, 7, 700):
        play(learner, rounds)
        action = learner.choose()
        copy = pickle.loads(pickle.dumps(learner))
        for each in (learner, copy):
            each.learn(action, MEANS[action])
        assert play(copy, 200) == (path := play(learner, 200))
    assert sum(action == 1 for action, _ in path) > 140
    assert learner.ranking == [1, 2, 0] and learner.rounds == 1310


def test_without_a_seed_even_a_copy_cannot_predict_the_draws():
    hedge = SwapHedge(3, 100)
    copy = pickle.loads(pickle.dumps(hedge))
    assert [hedge.choose() for _ in range(100)] != [copy.choose() for _ in range(100)]


@pytest.mark.parametrize("name", ["hedge", "guard"])
@pytest.mark.parametrize("rounds", [40, 400])
def test_it_draws_from_the_probabilities_that_it_shows(name, rounds):
    learner = MAKERS[name](seed=1)
    play(learner, rounds)
    assert name == "hedge" or learner.tripped == (rounds == 400)
    shares = np.bincount([learner.choose() for _ in range(10_000)], minlength=3) / 10_000
    assert sum(learner.probabilities) == pytest.approx(1)
    assert shares == pytest.approx(learner.probabilities, abs=0.02)
    assert max(learner.probabilities) > 0.36


@pytest.mark.parametrize("name", ["hedge", "guard"])
def test_a_refused_reward_changes_nothing(name):
    learner = MAKERS[name](seed=1, range=(-1, 2))
    action, before = learner.choose(), pickle.dumps(learner)
    for reward in (2.000001, -1.5, float("nan"), float("inf"), 10**400, "1", None, [1], 1j):
        with pytest.raises(ValueError, match=r"must be a number in the range -1\.0 to 2\.0"):
            learner.learn(action, reward)
    for other, message in ((3, "none of"), ([0], "none of"), ((action + 1) % 3, "awaits")):
        with pytest.raises(certify.InputError, match=message):
            learner.learn(other, 1)
    assert pickle.dumps(learner) == before
    for reward in (2, -1, True, np.True_, np.float32(0.5), Fraction(1, 3)):
        learner.learn(action := np.int64(learner.choose()), reward)
    with pytest.raises(certify.InputError, match="awaits"):
        learner.learn(action, 1)


@pytest.mark.parametrize("name", ["hedge", "guard"])
def test_the_unit_of_reward_makes_no_difference(name):
    plain, scaled = MAKERS[name](seed=2), MAKERS[name](seed=2, range="100..300")
    for action, chances in play(plain, 500):
        assert (scaled.choose(), scaled.probabilities) == (action, pytest.approx(chances))
        scaled.learn(action, 100 + 200 * MEANS[action])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: SwapHedge(0, 10), "actions"),
        (lambda: SwapHedge(10**12, 10), "actions"),
        (lambda: SwapHedge(2.5, 10), "actions"),
        (lambda: SwapHedge("AB", 10), "actions"),
        (lambda: SwapHedge(["A", "A"], 10), "actions"),
        (lambda: SwapHedge(2, 0), "horizon"),
        (lambda: SwapHedge(2, None), "horizon"),
        (lambda: SwapHedge(2, 10, seed=0.5), "seed"),
        (lambda: SwapHedge(2, 10, eta=0), "eta"),
        (lambda: SwapHedge(2, 10, range=(1, 0)), "range"),
        (lambda: SwapHedge(2, 10, range=(10**30, 10**30 + 1)), "range"),
        (lambda: SwapHedge(2, 10).learn(0, 1), "starts fresh"),
        (lambda: Guard(Stubborn(), 2, 10, explore=0.6), "explore"),
        (lambda: Guard(Stubborn(), 2, 10, trip_at=-1), "trip_at"),
        (lambda: Guard(Stubborn, 2, 10), "learner"),
        (lambda: Guard("ucb", 2, 10), "learner"),
        (lambda: Guard(Guard(Stubborn(), 2, 10), 2, 10), "wrap another"),
        (lambda: Guard(SwapHedge(3, 10), 2, 10), "has 3 actions"),
        (lambda: Guard(Stubborn(2), 2, 10).choose(), "from 0 to 1"),
        (lambda: Guard(mabwiser_ucb(), 2, 10).choose(), "own arms"),
        (lambda: Guard(mabwiser_ucb([0, 1, 2]), 4, 10).choose(), "own arms"),
        (lambda: Guard(mabwiser_ucb(), ["A", "B", "D"], 10).choose(), "own arms"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(certify.InputError, match=message):
        make()


@pytest.mark.parametrize("kind", ["swap-hedge", "guard"])
@pytest.mark.parametrize("horizon", [10, 200_000])
def test_the_defaults_are_those_that_are_certified(kind, horizon):
    learner = SwapHedge(4, horizon) if kind == "swap-hedge" else Guard(Stubborn(), 4, horizon)
    ours, its = (
        certify.check(BROKER, horizon=horizon, follower=each) for each in (learner.follower, kind)
    )
    assert ours.data == its.data


@pytest.mark.parametrize("actions", [1, 2, 4, 12])
@pytest.mark.parametrize("eta", [0.05, 3, 1e6])
def test_the_chances_stay_a_fixed_point_however_lopsided_the_weights(actions, eta):
    hedge, random = SwapHedge(actions, 100, seed=0, eta=eta), Random(0)
    for round_ in range(600):  # and past the horizon
        action = hedge.choose()
        hedge.learn(action, random.random() * (action == round_ // 50 % actions))
        swaps = np.exp(hedge._logs - hedge._logs.max(axis=0))
        chances = np.array(hedge._chances)
        assert chances.min() > 0 and abs(chances.sum() - 1) < 1e-12
        assert np.abs(swaps / swaps.sum(axis=0) @ chances - chances).max() < 1e-12


def test_two_groups_that_never_swap_for_each_other_still_have_a_fixed_point():
    swaps = np.kron([[1, 3e-90], [1e-90, 1]], np.full((2, 2), 0.5))
    assert SwapHedge(4, 10)._fixed_point(swaps) @ [1, 1, 0, 0] == pytest.approx(0.75)


def test_a_guard_teaches_its_learner_the_past_and_every_reward_until_it_trips():
    guard = MAKERS["guard"](seed=0)
    guard.learn(2, 1)
    assert (guard.rounds, guard.regret) == (0, 0)
    path = play(guard, 400)[: guard.trip_round]
    assert guard.learner.heard == [(2, 1), *((action, MEANS[action]) for action, _ in path)]
    assert 20 < guard.trip_round < 400 and 60 < guard.regret <= 60 + 3 / 0.6


@pytest.mark.parametrize("name", ["hedge", "guard", "river", "mabwiser"])
def test_each_serves_as_a_river_policy(name):
    bandit = pytest.importorskip("river.bandit")
    random, policy = Random(0), MAKERS[name](seed=0).clone()
    log = [(NAMES, None, arm, MEANS[NAMES.index(arm)]) for arm in random.choices(NAMES, k=3000)]
    total, used = bandit.evaluate_offline(policy, log)
    assert used == policy.rounds > 900 and total.get() / used > 0.55
    assert policy.ranking == ["B", "C", "A"] and policy.pull(NAMES[::-1]) in NAMES
    with pytest.raises(certify.InputError, match="the same 3 actions"):
        policy.pull(NAMES[:2])
    assert policy.clone().rounds == 0


def test_the_simulator_takes_one_as_a_river_policy():
    policy = certify.RiverFollower(SwapHedge(4, 300, seed=0), 4)
    assert sum(certify.simulate(BROKER, "sse", policy, horizon=300).runs[0].counts) == 300


@pytest.mark.parametrize("library", ["river", "mabwiser"])
def test_a_trained_policy_keeps_its_past_under_its_own_names(library):
    policy, past = river_ucb() if library == "river" else mabwiser_ucb(), NAMES * 200
    rewards = [float(arm == "A") for arm in past]
    if library == "river":
        for arm, reward in zip(past, rewards, strict=True):
            policy.update(arm, reward)
        with pytest.raises(certify.InputError, match="own arms"):
            Guard(policy, 3, 100).choose()
    else:
        policy.fit(past, rewards)
    guard = Guard(policy, NAMES[::-1], 100, seed=0)
    assert guard.choose() == "A" and guard.probabilities[2] > 0.95
