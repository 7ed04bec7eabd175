import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markets import market_of, markets, played, switching_market

from certify.contextual import GGTM, Greedy, LinUCB, Mechanism3, OptGTM, Uniform
from certify.contextual.episode import Luck, play
from certify.model.errors import InputError

LEARNERS = ["uniform", "greedy", "linucb", "ggtm", "optgtm", "mechanism3"]
HONEST = [{"features": [0.75]}, {"features": [0.25]}]
LYING = [HONEST[0], {"features": [0.25], "strategy": "fixed", "reports": [1]}]


def outcome(sellers, learner, horizon=100, seed=0):
    world, _, episode = played(market_of(sellers, learner, horizon), seed)
    return episode.pulls.tolist(), episode.regrets(world).sum(), episode.removed.tolist()


def test_greedy_believes_a_liar():
    assert outcome(HONEST, "greedy") == ([100, 0], 0, [0, 0])
    assert outcome(LYING, "greedy") == ([0, 100], 50, [0, 0])


def test_ggtm_removes_the_liar_in_round_33():
    assert outcome(LYING, "ggtm") == ([67, 33], 16.5, [0, 33])
    learner = GGTM(2, theta=[1], horizon=100)
    for _ in range(100):
        learner.learn([0.75, 0.25][learner.choose([[0.75], [1]])])
    assert (learner.pulls, learner.removed, learner.active) == ([67, 33], {1: 33}, [0])


def test_optgtm_records_the_lower_index_before_it_updates():
    learner, pulled = OptGTM(2, features=1, horizon=4, radius=1), []
    for reward in 0, -6, 0, 0:
        pulled.append(learner.choose([[1], [0.5]]))
        learner.learn(reward)
    assert (pulled, learner.removed) == ([0, 0, 1, 1], {0: 2})

    market = market_of([{"features": [1]}, {"features": [0.5]}], "optgtm", 4, radius=1)
    episode = play(market, played(market)[0], Luck(np.array([-1, -7, -0.5, -0.5]), np.zeros(4)))
    assert (episode.pulled.tolist(), episode.removed.tolist()) == ([0, 0, 1, 1], [2, 0])


def test_mechanism3_rewards_the_truth_and_removes_a_liar_at_once():
    market = market_of(HONEST, "mechanism3", 6)
    world = played(market)[0]
    every_draw = [[0, 0, 0, *(0.25 + (k >> i & 1) / 2 for i in range(3))] for k in range(8)]
    episodes = [play(market, world, Luck(np.zeros(6), np.array(d))) for d in every_draw]
    assert np.mean([e.pulls for e in episodes], axis=0).tolist() == [4.5, 1.5]
    assert np.mean([e.regrets(world).sum() for e in episodes]) == 0.75
    assert outcome(LYING, "mechanism3", 6) == ([5, 1], 0.5, [0, 1])


def round_by_round(market, seed):
    platform, arms = market.platform, len(market.sellers)
    common = {"ties": platform.ties, "seed": seed}
    known = common | {"theta": market.theta}
    learning = common | {"features": len(market.theta), "horizon": market.horizon}
    learning |= {"radius": platform.radius.base, "sigma": platform.radius.sigma}
    return {
        "uniform": lambda: Uniform(arms, seed=seed),
        "greedy": lambda: Greedy(arms, **known),
        "ggtm": lambda: GGTM(arms, horizon=market.horizon, **known),
        "mechanism3": lambda: Mechanism3(arms, horizon=market.horizon, **known),
        "linucb": lambda: LinUCB(arms, **learning),
        "optgtm": lambda: OptGTM(arms, **learning),
    }[platform.learner]()


def agreed_removals(market, seed):
    world, luck, _ = played(market, seed)
    draws = np.random.default_rng(seed).random(market.horizon)
    episode = play(market, world, Luck(luck.noise, draws))
    learner = round_by_round(market, seed)
    for t, reports in enumerate(episode.reports):
        arm = learner.choose(reports)
        assert episode.pulled[t] == (-1 if arm is None else arm)
        if arm is not None:
            learner.learn(world.means[t, arm] + luck.noise[t])
    assert learner.removed == {arm: t for arm, t in enumerate(episode.removed) if t}
    return learner.removed


@pytest.mark.parametrize("name", LEARNERS)
@given(data=st.data(), seed=st.integers(0, 99), growth=st.sampled_from([0.0, 0.2]))
def test_numba_and_round_by_round_agree(name, data, seed, growth):
    market = data.draw(markets([name], ["truthful", "inflate", "fixed"]))
    radius = replace(market.platform.radius, sigma=growth)
    agreed_removals(replace(market, platform=replace(market.platform, radius=radius)), seed)


@pytest.mark.parametrize("seed", range(8))
def test_they_agree_on_the_round_in_which_optgtm_removes_a_switcher(seed):
    assert list(agreed_removals(switching_market(seed), seed)) == [1]


@pytest.mark.parametrize(("ties", "least", "most"), [("lowest", 400, 400), ("random", 160, 240)])
def test_ties(ties, least, most):
    market = market_of([{"features": [0.5]}] * 2, "ggtm", 400, ties=ties)
    assert least <= played(market)[2].pulls[0] <= most
    learner = round_by_round(market, 0)
    for _ in range(400):
        learner.choose([[0.5], [0.5]])
        learner.learn(0.5)
    assert least <= learner.pulls[0] <= most


def test_nobody_is_pulled_once_all_are_removed():
    learner = GGTM(1, theta=[1], horizon=2)
    learner.choose([[5]])
    learner.learn(0)
    assert learner.choose([[5]]) is None


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda g: g.learn(1), "call choose"),
        (lambda g: [g.choose([[1], [0]]), g.choose([[1], [0]])], "call learn"),
        (lambda g: g.choose([[1, 2], [3, 4]]), "2 rows of 1 finite"),
        (lambda g: g.choose([[1], [math.nan]]), "2 rows of 1 finite"),
        (lambda g: g.choose([[1], [2, 3]]), "2 rows of 1 finite"),
        (lambda g: [g.choose([[1], [0]]), g.learn(None)], "one finite number"),
        (lambda g: [(g.choose([[1], [0]]), g.learn(1)) for _ in range(11)], "all 10 rounds"),
        (lambda g: Uniform(2, seed=-1), "seed"),
        (lambda g: GGTM(0, theta=[1], horizon=5), "arms"),
        (lambda g: GGTM(1, theta=[1], horizon=1), "horizon"),
        (lambda g: OptGTM(1, features=1, horizon=5, radius=-1), "radius"),
        (lambda g: Greedy(1, theta=[1], ties="first"), "ties"),
    ],
)
def test_misuse_is_named(misuse, message):
    with pytest.raises(InputError, match=message):
        misuse(GGTM(2, theta=[1], horizon=10))
