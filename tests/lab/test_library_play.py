"""Every context-free policy of river and MABWiser as a follower, and our twins of them."""

import inspect

import pytest
from scipy.stats import ks_2samp
from support import INSTANCES, IS_DEEP, TOY_GAME

import certify

bandit, proba = pytest.importorskip("river.bandit"), pytest.importorskip("river.proba")
stats, preprocessing = (
    pytest.importorskip("river.stats"),
    pytest.importorskip("river.preprocessing"),
)
mab = pytest.importorskip("mabwiser.mab")
MAB, Policy = mab.MAB, mab.LearningPolicy

RIVER = {
    "BayesUCB": lambda: bandit.BayesUCB(),
    "EpsilonGreedy": lambda: bandit.EpsilonGreedy(0.2),
    "Exp3": lambda: bandit.Exp3(0.3),
    "RandomPolicy": lambda: bandit.RandomPolicy(),
    "ThompsonSampling": lambda: bandit.ThompsonSampling(proba.Beta()),
    "UCB": lambda: bandit.UCB(0.5),
}
MABWISER = {
    "EpsilonGreedy": Policy.EpsilonGreedy(0.2),
    "Popularity": Policy.Popularity(),
    "Random": Policy.Random(),
    "Softmax": Policy.Softmax(0.2),
    "ThompsonSampling": Policy.ThompsonSampling(),
    "UCB1": Policy.UCB1(0.5),
}
POLICIES = [*(("river", name) for name in RIVER), *(("mabwiser", name) for name in MABWISER)]
ONE_ROW = {"leader_payoffs": [[0, 1]], "follower_payoffs": [["0.1", "0.9"]], "horizon": 100}
HISTORY = {"counts": [8, 8], "means": ["0.25", "0.75"]}


def policy_of(library, name, actions=2):
    return RIVER[name]() if library == "river" else MAB(list(range(actions)), MABWISER[name])


def adapted(policy, actions=2):
    if isinstance(policy, MAB):
        return certify.MabwiserFollower(policy)
    return certify.RiverFollower(policy, actions)


def test_no_context_free_policy_is_left_out():
    def is_free(kind):
        base = bandit.base
        return issubclass(kind, base.Policy) and not issubclass(kind, base.ContextualPolicy)

    assert {n for n, k in inspect.getmembers(bandit, inspect.isclass) if is_free(k)} == {*RIVER}
    names = {name for name in vars(Policy) if not name.startswith(("_", "Lin"))}
    assert names == {*MABWISER}


@pytest.mark.parametrize("history", [None, HISTORY], ids=["fresh", "history"])
@pytest.mark.parametrize("noise", [None, "bernoulli"])
@pytest.mark.parametrize(("library", "name"), POLICIES)
def test_every_policy_plays_and_learns(library, name, noise, history):
    follower, keys = adapted(policy_of(library, name)), {"noise": noise, "history": history}
    played = certify.simulate(ONE_ROW, "sse", follower, seeds=2, **keys)
    runs, tosses = played.runs, name in ("ThompsonSampling", "BayesUCB") and not noise
    assert tosses == any("only rewards of 0 or 1" in note for note in played.data["notes"])
    better = sum(run.counts[1] for run in runs)
    assert 70 < better < 130 if name.startswith("Random") else better > 130


@pytest.mark.parametrize(("library", "name"), POLICIES)
def test_a_watching_leader_plays_every_policy_and_copies_differ(library, name):
    game = {**TOY_GAME, "horizon": 12, "noise": "bernoulli"}
    first, second = (
        certify.simulate(game, "myopic", adapted(policy_of(library, name)), seeds=2).runs
        for _ in range(2)
    )
    assert first == second


# Skimming a little keeps the means close, so that every part of a rule matters.
SETTING = {"leader": "0.5,0.5,0", "horizon": 60, "noise": "bernoulli", "workers": 1}
TWINS = [each for each in POLICIES if not each[1].startswith(("Random", "Pop", "Bayes"))]


def plays(follower, seeds, **keys):
    runs = certify.simulate(
        INSTANCES / "broker.yaml", follower=follower, seeds=seeds, **SETTING, **keys
    ).runs
    return [[run.counts[0] for run in runs], [max(run.counts) for run in runs]]


def likeness(ours, theirs):
    """The least p-value, for the plays of the first action and of the commonest."""
    return min(ks_2samp(a, b, method="asymp").pvalue for a, b in zip(ours, theirs, strict=True))


@pytest.mark.parametrize(("library", "name"), TWINS)
def test_a_built_in_learner_plays_as_its_twin_in_distribution(library, name):
    policy = policy_of(library, name, 4)
    other = RIVER[
        "Exp3" if name in ("EpsilonGreedy", "ThompsonSampling", "Softmax") else "EpsilonGreedy"
    ]()
    theirs = plays(adapted(policy, 4), 1500 if IS_DEEP else 60, seed=10_000)
    assert likeness(plays(policy, 3000 if IS_DEEP else 300), theirs) > 0.001
    assert likeness(plays(other, 300), theirs) < 0.001


def test_a_batch_is_what_mabwiser_does_when_it_is_fitted_in_batches():
    class Hourly:
        def __init__(self, seed):
            self.bandit, self.waiting = MAB([0, 1, 2, 3], MABWISER["EpsilonGreedy"], seed=seed), []
            self.bandit.fit([], [])
            self.choose = self.bandit.predict

        def learn(self, action, reward):
            self.waiting.append((action, reward))
            if len(self.waiting) == 30:
                self.bandit.partial_fit(*map(list, zip(*self.waiting, strict=True)))
                self.waiting = []

    theirs, greedy = plays(Hourly, 200), {"kind": "epsilon-greedy", "epsilon": "0.2"}
    assert likeness(plays({**greedy, "batch": 30}, 300, seed=1000), theirs) > 0.001
    assert likeness(plays(greedy, 300, seed=1000), theirs) < 0.001


def test_a_history_of_rates_is_replayed_as_ones_and_zeros():
    history = {"counts": [300, 300], "means": ["0.5", "0.25"]}
    keys = {"history": history, "noise": "bernoulli", "horizon": 1}
    ours, theirs = RIVER["ThompsonSampling"](), policy_of("mabwiser", "ThompsonSampling")
    for policy in (ours, theirs):
        follower = adapted(policy)
        follower.choose = lambda: 0
        certify.simulate({**ONE_ROW, "follower_payoffs": [[1, 1]]}, "sse", follower, **keys)
    assert [(ours._rewards[k].alpha, ours._rewards[k].beta) for k in (0, 1)] == [
        (152, 151),
        (76, 226),
    ]
    counts = theirs._imp.arm_to_success_count, theirs._imp.arm_to_fail_count
    assert [[count[k] for count in counts] for k in (0, 1)] == [[152, 151], [76, 226]]


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("burn_in", 5),
        ("reward_obj", stats.EWMean(0.1)),
        ("reward_scaler", preprocessing.TargetStandardScaler(None)),
    ],
)
def test_an_option_that_no_certificate_covers_is_named(option, value):
    keys = {"horizon": 1000, "honeypot_rounds": 20, "ucb": {"library": "river", "delta": 0.14}}

    def notes(**options):
        follower = adapted(bandit.UCB(delta=0.14, **options))
        played = certify.simulate(INSTANCES / "toy.yaml", "trap", follower, **keys)
        return played.data["notes"]

    (note,) = notes(**{option: value})
    assert note.startswith(f"No certificate covers this policy: `{option}")
    assert notes() == []


def test_trained_arms_are_matched_by_name():
    game = {**ONE_ROW, "follower_actions": ["trust", "leave"], "horizon": 3}
    theirs, ours = MAB(["leave", "trust"], Policy.EpsilonGreedy(0)), bandit.EpsilonGreedy(0)
    theirs.fit(["leave", "trust"], [1, 0])
    ours.update("leave", 1)
    ours.update("trust", 0)
    for policy in (theirs, ours):
        for follower in (policy, adapted(policy)):
            assert certify.simulate(game, "sse", follower).runs[0].counts == (0, 3)


def test_another_number_of_arms_is_refused():
    for follower in (adapted(RIVER["UCB"](), 1), adapted(policy_of("mabwiser", "UCB1", 3))):
        with pytest.raises(certify.InputError, match="arms, but the game has 2 columns"):
            certify.simulate(ONE_ROW, "sse", follower)


def test_a_policy_for_0_or_1_refuses_a_reward_that_is_no_chance():
    with pytest.raises(certify.InputError, match="only rewards of 0 or 1, and got 5"):
        certify.simulate(([[0, 0]], [[5, 5]]), "sse", adapted(RIVER["BayesUCB"]()), horizon=9)


def test_rivers_exp3_outlasts_the_overflow_of_its_weights():
    (run,) = certify.simulate(ONE_ROW, "sse", adapted(bandit.Exp3(1, seed=0)), horizon=2500).runs
    assert 1100 < run.counts[0] < 1400
