"""`check` of a river or MABWiser object reads its rule, or names what is outside the model."""

from fractions import Fraction

import pytest
from support import TOY_GAME

import certify

bandit, proba, stats = (pytest.importorskip(f"river.{m}") for m in ("bandit", "proba", "stats"))
mab = pytest.importorskip("mabwiser.mab")
Learning = mab.LearningPolicy
GREEDY = {"kind": "epsilon-greedy", "epsilon": "1/4", "delta": "1/20"}
PAST = [(1, 0.5), (0, 0.25), (1, 1), (0, 0.25), (1, 0)]
HISTORY = {"counts": ["2", "3"], "means": ["1/4", "1/2"]}


def checked(policy, **keys):
    return certify.check(TOY_GAME, follower=policy, horizon=5000, **keys)


def trained(policy, past=PAST):
    for arm, reward in past:
        policy.update(arm, reward)
    return policy


def whole(policy, *more, past=(), arms=(0, 1)):
    made = mab.MAB(list(arms), policy, *more)
    if past:
        made.fit(*map(list, zip(*past, strict=True)))
    return made


def warmed():
    made = whole(Learning.EpsilonGreedy(), past=[(0, 1)])
    made.warm_start({0: [1, 0], 1: [1, 1]}, 1.0)
    return made


def played_exp3():
    policy = bandit.Exp3(0.1, seed=0)
    for _ in range(20):
        policy.update(policy.pull([0, 1]), 1)
    return policy


@pytest.mark.parametrize(
    ("policy", "key", "rule", "history"),
    [
        (bandit.EpsilonGreedy(0.25), "follower", GREEDY, None),
        (trained(bandit.EpsilonGreedy(0.25, burn_in=2)), "follower", GREEDY, HISTORY),
        (
            bandit.Exp3(0.1),
            "follower",
            {"kind": "exp3", "gamma": "1/10", "range": ["0", "1"]},
            None,
        ),
        (bandit.UCB(0.5, burn_in=1), "ucb", {"library": "river", "delta": "1/2"}, None),
        (trained(bandit.UCB(2)), "ucb", {"library": "river", "delta": "2"}, HISTORY),
        (whole(Learning.EpsilonGreedy(0.25)), "follower", GREEDY, None),
        (whole(Learning.EpsilonGreedy(0.25), past=PAST), "follower", GREEDY, HISTORY),
        (whole(Learning.UCB1(2), past=PAST), "ucb", {"library": "mabwiser", "alpha": "2"}, HISTORY),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_policys_settings_and_past_are_read(policy, key, rule, history):
    instance = checked(policy).data["instance"]
    assert (instance[key], instance.get("history")) == (rule, history)


def test_arms_are_matched_by_name_where_the_game_has_theirs():
    past = [("ab"[arm], reward) for arm, reward in PAST]
    greedy = whole(Learning.EpsilonGreedy(), past=past, arms="ba")
    for policy in (trained(bandit.EpsilonGreedy(0.1), past), greedy):
        assert checked(policy, follower_actions=["a", "b"]).data["instance"]["history"] == HISTORY


class Decaying(bandit.EpsilonGreedy):
    pass


@pytest.mark.parametrize(
    ("policy", "name"),
    [
        (bandit.EpsilonGreedy(0.1, decay=0.01), "`decay`"),
        (bandit.EpsilonGreedy(0.1, burn_in=1), "`burn_in=1`"),
        (trained(bandit.EpsilonGreedy(0.1, burn_in=3)), "`burn_in=3`"),
        (bandit.EpsilonGreedy(0.1, reward_obj=stats.EWMean()), "`reward_obj=EWMean`"),
        (trained(bandit.EpsilonGreedy(0.1), PAST[:1]), "only some of its arms"),
        (trained(bandit.EpsilonGreedy(0.1), [("x", 1), ("y", 1)]), "in no known order"),
        (Decaying(0.1), "Decaying"),
        (bandit.Exp3(0), "gamma"),
        (bandit.Exp3(0.1, burn_in=1), "`burn_in=1`"),
        (bandit.Exp3(0.1, reward_scaler=object()), "`reward_scaler`"),
        (played_exp3(), "Exp3 that has been trained"),
        (bandit.UCB(1, burn_in=2), "`burn_in=2`"),
        (bandit.UCB(1, reward_obj=proba.Gaussian()), "`reward_obj=Gaussian`"),
        (bandit.ThompsonSampling(proba.Beta()), "nothing can be proved about beta-thompson"),
        (bandit.ThompsonSampling(proba.Gaussian()), "`reward_obj=Gaussian`"),
        (bandit.BayesUCB(), "BayesUCB"),
        (bandit.RandomPolicy(), "RandomPolicy"),
        (bandit.LinUCBDisjoint(), "LinUCBDisjoint"),
        (whole(Learning.Softmax()), "nothing can be proved about softmax"),
        (whole(Learning.ThompsonSampling()), "nothing can be proved about beta-thompson"),
        (whole(Learning.ThompsonSampling(lambda arm, reward: reward > 0)), "`binarizer`"),
        (whole(Learning.Popularity()), "Popularity"),
        (whole(Learning.Random()), "Random"),
        (whole(Learning.LinGreedy()), "LinGreedy"),
        (whole(Learning.UCB1(), mab.NeighborhoodPolicy.KNearest()), "`neighborhood_policy`"),
        (whole(Learning.UCB1(), arms=range(3)), "has 3 arms"),
        (warmed(), "`warm_start`"),
        (Learning.UCB1(), "the whole MAB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_outside_the_model_is_refused_by_name(policy, name):
    with pytest.raises(certify.InputError, match=name):
        checked(policy)


@pytest.mark.parametrize("keys", [{"c": Fraction(3)}, {"ucb": {"c": 3}}, {"history": HISTORY}])
def test_no_argument_is_dropped_for_a_policys_own(keys):
    with pytest.raises(certify.InputError, match=f"{next(iter(keys))}: the policy"):
        checked(trained(bandit.UCB(1)), **keys)


def test_numbered_arms_meet_columns_that_name_them_in_another_order():
    found = checked(trained(bandit.EpsilonGreedy(0.25)), follower_actions=["1", "0"])
    assert found.data["instance"]["history"] == {key: x[::-1] for key, x in HISTORY.items()}


@pytest.mark.parametrize(("keys", "warns"), [({}, True), ({"seed": 7}, False)])
def test_mabwisers_default_seed_is_called_predictable(keys, warns):
    found = checked(mab.MAB([0, 1], Learning.EpsilonGreedy(0.25), **keys))
    assert ("anyone can predict" in repr(found)) == warns
