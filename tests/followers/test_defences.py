"""Each defence against a plain restatement of its rule, and against what theory says of it."""

from dataclasses import astuple
from fractions import Fraction
from math import exp, inf, log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import instance_of, toy

from certify.followers.chances import stationary
from certify.followers.estimates import new_estimates
from certify.followers.keys import chosen
from certify.followers.protocol import Setup
from certify.followers.table import KINDS, parameters_of
from certify.followers.thompson import likeliest_sample
from certify.followers.window import FOLLOWER as WINDOW
from certify.formats.tree import Source, tree_of
from certify.games.pure import pure
from certify.kernel.ucb.values import Attack
from certify.lab import plan
from certify.lab.match import Match
from certify.lab.pairing import Pairing, Watcher, streams
from certify.model.instance import History

TRAP = plan.trap(0, pure(0, 2), pure(1, 2), 150)
SETTINGS = {
    "window": "50",
    "budget": "2",
    "scale": "1/2",
    "gamma": "1/5",
    "drift": "1/10",
    "threshold": "1",
    "tau": "1/5",
    "eta": "1/10",
    "explore": "1/5",
    "trip_at": "4",
}


def pairing(match, kind="ucb", **settings):
    """With those of the settings that this kind has."""
    given = {k: tree_of(v, Source(k)) for k, v in settings.items() if k in parameters_of(kind)}
    return Pairing(match, chosen(match.instance.follower, kind, given))


def three_actions(horizon=400, noise=None, **keys):
    return instance_of(
        leader_payoffs=[[0, 0, 0], [1, 0, 0]],
        follower_payoffs=[[1, 0, "0.3"], ["0.2", "0.6", "0.5"]],
        horizon=horizon,
        ucb={"c": "0.5"},
        noise=noise,
        **keys,
    )


def taped(player, column="actions", seed=0):
    values = []
    player.play(
        seed, Watcher(on_tape=lambda _, tape: values.extend(getattr(tape, column).tolist()))
    )
    return values


class Remembering:
    """The followers that keep means, from the list of plays that they remember."""

    def __init__(self, kind, seed):
        self.kind, self.draws = kind, streams(seed)[0]
        self.plays, self.shortfalls = [], [0, 0, 0]

    def rewards(self, action):
        return [reward for played, reward in self.plays if played == action]

    def score(self, rewards):
        deviation = self.draws.standard_normal() if "thompson" in self.kind else None
        if not rewards:
            return inf
        centre = (sum(rewards) + 2 * ("robust" in self.kind)) / len(rewards)
        bonus = sqrt(log(len(self.plays) + 1)) if deviation is None else deviation
        return centre + 0.5 * bonus / sqrt(len(rewards))

    def choose(self):
        return np.argmax([self.score(self.rewards(action)) for action in range(3)])

    def learn(self, action, reward):
        if self.kind == "changepoint" and (earlier := self.rewards(action)):
            drop = np.mean(earlier) - reward - 0.1
            self.shortfalls[action] = max(0, self.shortfalls[action] + drop)
            if self.shortfalls[action] > 1:
                self.plays, self.shortfalls = [], [0, 0, 0]
                return
        self.plays = [*self.plays, (action, reward)][-50 if self.kind == "window" else 0 :]


class Weighing:
    """EXP3 and the swap-regret learner, with plain weights and an eigenvector."""

    def __init__(self, kind, seed):
        self.weights = np.ones((3 if kind == "swap" else 1, 3))
        self.draws = streams(seed)[0]

    def choose(self):
        proposals = 0.8 * self.weights / self.weights.sum(axis=1, keepdims=True) + 0.2 / 3
        self.chances = proposals[0]
        if len(proposals) > 1:
            values, vectors = np.linalg.eig(proposals.T)
            self.chances = vectors[:, values.real.argmax()].real
            self.chances /= self.chances.sum()
        return int(np.searchsorted(self.chances.cumsum(), self.draws.random()))

    def learn(self, action, reward):
        for row, part in enumerate(self.chances if len(self.weights) > 1 else [1]):
            self.weights[row, action] *= exp(0.2 / 3 * part * reward / self.chances[action])


class Greedy(Remembering):
    """ε-greedy, softmax and Beta-Thompson, as their libraries write them."""

    def choose(self):
        rewards = [self.rewards(action) for action in range(3)]
        means = np.array([np.mean(each) if each else 0 for each in rewards])
        if self.kind == "epsilon-greedy":
            return int(3 * self.draws.random()) if self.draws.random() < 0.1 else means.argmax()
        if self.kind == "softmax":
            weights = np.exp(means / 0.2)
            return np.argmax([self.draws.standard_gamma(w) for w in weights / weights.sum()])
        ones = [np.clip(each, 0, 1).sum() for each in rewards]
        pairs = zip(ones, map(len, rewards), strict=True)
        return np.argmax([self.draws.beta(1 + won, 1 + plays - won) for won, plays in pairs])


class Hedging:
    def __init__(self, kind, seed):
        self.losses, self.draws = np.zeros((3, 3)), streams(seed)[0]

    def choose(self):
        weights = np.exp(-0.1 * self.losses)
        values, vectors = np.linalg.eig((weights / weights.sum(axis=1, keepdims=True)).T)
        self.chances = vectors[:, values.real.argmax()].real
        self.chances /= self.chances.sum()
        return int(np.searchsorted(self.chances.cumsum(), self.draws.random()))

    def learn(self, action, reward):
        self.losses[:, action] += self.chances * (1 - reward) / self.chances[action]


class Guarding(Hedging):
    def __init__(self, kind, seed):
        super().__init__(kind, seed)
        self.learner, self.regrets = Remembering("ucb", seed), np.zeros((3, 3))

    def has_tripped(self):
        return self.regrets.max(axis=1).sum() > 4

    def choose(self):
        if self.has_tripped():
            return super().choose()
        self.proposal = self.learner.choose()
        return int(3 * self.draws.random()) if self.draws.random() < 0.2 else self.proposal

    def learn(self, action, reward):
        if self.has_tripped():
            return super().learn(action, reward)
        self.learner.learn(action, reward)
        agreed = int(action == self.proposal)
        estimate = (reward - 0.5) / (0.8 * agreed + 0.2 / 3)
        self.regrets[self.proposal] += estimate * (np.eye(3)[action] - agreed)


class Delayed:
    def __init__(self, learner, batch):
        self.learner, self.batch, self.waiting, self.choose = learner, batch, [], learner.choose

    def learn(self, action, reward):
        self.waiting.append((action, reward))
        if len(self.waiting) == self.batch:
            while self.waiting:
                self.learner.learn(*self.waiting.pop(0))


PLAIN = {"exp3": Weighing, "swap": Weighing, "swap-hedge": Hedging, "guard": Guarding}
PLAIN |= dict.fromkeys(("epsilon-greedy", "softmax", "beta-thompson"), Greedy)


@pytest.mark.parametrize(("kind", "batch"), [*((kind, 1) for kind in KINDS), ("exp3", 7)])
def test_the_compiled_follower_is_its_plain_rule(kind, batch):
    match = Match(three_actions(noise={"sigma": "0.1"}), TRAP)
    compiled, plain = pairing(match, kind, **SETTINGS, batch=batch), PLAIN.get(kind, Remembering)
    actions = taped(compiled, seed=3)
    assert actions == taped(Pairing(match, lambda seed: Delayed(plain(kind, seed), batch)), seed=3)
    assert len(set(actions[153:])) > 1
    assert (10 < (compiled.play(3).trip_round or 0) < 390) == (kind == "guard")


@pytest.mark.parametrize("kind", KINDS)
def test_every_follower_learns_under_honest_play(kind):
    match = Match(three_actions(50_000, "bernoulli"), plan.commit(pure(0, 2), 0))
    assert pairing(match, kind, tau="0.1").play().target_frequency > 0.9


@pytest.mark.parametrize("kind", KINDS)
def test_every_follower_starts_from_its_history(kind):
    history = {"counts": [100_000] * 3, "means": [0, "0.1", "0.9"]}
    match = Match(three_actions(100, history=history), plan.commit(pure(1, 2), 0))
    counts = pairing(match, kind, gamma="1/20", threshold=100, tau="0.1").play().counts
    assert sum(counts) == 100
    assert counts[2] > 85


@pytest.mark.parametrize("kind", ["exp3", "swap"])
def test_rewards_of_0_or_1_are_not_stretched_by_the_payoffs_range(kind):
    def actions(**settings):
        rates = {"leader_payoffs": [[0, 0]], "follower_payoffs": [["0.35", "0.9"]]}
        instance = instance_of(**rates, horizon=300, noise="bernoulli")
        return taped(pairing(Match(instance, plan.commit(pure(0, 1), 0)), kind, **settings))

    assert actions() == actions(range=[0, 1]) != actions(range="0.35..0.9")


def test_the_detector_sees_a_rare_reward_fall_and_nothing_else():
    rates = {"leader_payoffs": [[0, 0], [1, 0]], "follower_payoffs": [[0.08, 0.05], [0.02, 0.05]]}
    instance = instance_of(**rates, horizon=100_000, noise="bernoulli", ucb={"c": "0.5"})
    fair = Match(instance, plan.commit(pure(0, 2), 0))
    falling = Match(instance, plan.trap(0, pure(0, 2), pure(1, 2), 50_000))
    for seed in range(5):
        assert pairing(fair, "changepoint").play(seed) == pairing(fair).play(seed)
        plays = [pairing(falling, kind).play(seed).total for kind in ("changepoint", "ucb")]
        assert plays[0] < plays[1] / 2


@pytest.mark.parametrize("kind", KINDS)
def test_a_lone_action_is_always_played(kind):
    instance = instance_of(
        leader_payoffs=[[1], [3]], follower_payoffs=[[0], [0]], horizon=9, ucb={"library": "river"}
    )
    assert pairing(Match(instance, plan.myopic(instance.game)), kind).play().total == 27


def test_the_detector_raises_no_alarm_on_noise_alone():
    match = Match(three_actions(50_000, "bernoulli"), plan.commit(pure(1, 2), 0))
    for seed in range(5):
        assert pairing(match, "changepoint").play(seed) == pairing(match).play(seed)


def test_a_window_holds_the_history_in_proportion():
    def window(counts):
        instance = toy(history={"counts": counts, "means": [1, 0]})
        return WINDOW.start(Setup(instance, {"window": 8, "c_squared": 1, "ahead": 1}))

    full = window([3 * 10**17, 10**17])
    assert full.ucb.estimates.counts.tolist() == [6, 2]
    assert full.rewards.tolist() == [1 - action for action in full.actions]
    assert window([2, 1]).ucb.estimates.counts.tolist() == [2, 1]


@pytest.mark.parametrize("kind", ["thompson", "exp3", "swap", "softmax", "swap-hedge"])
def test_a_watching_leader_never_sees_the_draw(kind):
    # The leader scores by guessing the action of an indifferent follower.
    instance = instance_of(
        leader_payoffs=np.eye(4, dtype=int), follower_payoffs=[[0] * 4] * 4, horizon=4000
    )
    run = pairing(Match(instance, plan.myopic(instance.game)), kind).play()
    assert 0.2 < run.total / 4000 < 0.4


def likeliest(counts, means):
    estimates = new_estimates(History(tuple(counts), tuple(map(Fraction, means))), 0.0)
    return likeliest_sample(estimates, 1.0, np.zeros((4, len(counts))))


def test_the_likeliest_sample_need_not_have_the_largest_mean():
    assert likeliest([10**4, 10**4, 10**4, 1], [0.5, 0.499, 0.498, 0.4]) == 3


@given(
    st.lists(
        st.tuples(st.sampled_from([1, 3, 100, 10**4, 10**18]), st.integers(0, 30)),
        min_size=2,
        max_size=6,
    )
)
def test_the_likeliest_sample_wins_most_often(actions):
    counts, means = [count for count, _ in actions], [mean / 100 for _, mean in actions]
    noise = np.random.default_rng(0).standard_normal((20_000, len(counts)))
    wins = np.bincount((means + noise / np.sqrt(counts)).argmax(axis=1), minlength=len(counts))
    assert wins[likeliest(counts, means)] >= wins.max() - 500


def test_the_stationary_distribution():
    chain = np.random.default_rng(0).dirichlet(np.ones(7) / 4, 7)
    chances = np.zeros(7)
    stationary(chain.copy(), chances)
    assert chances @ chain == pytest.approx(chances)
    assert chances.sum() == pytest.approx(1)


def test_noise_has_the_stated_law():
    def rewards(noise):
        instance = toy(horizon=40_000, noise=noise, c="1e6")
        match = Match(instance, plan.commit(pure(1, 2), 0))
        player = pairing(match)
        return np.array(taped(player, "rewards"))[np.array(taped(player)) == 0]

    gaussian, bernoulli = rewards({"sigma": "0.2"}), rewards("bernoulli")
    assert (gaussian.mean(), gaussian.std()) == pytest.approx((0.45, 0.2), abs=0.005)
    assert set(bernoulli) == {0, 1}
    assert bernoulli.mean() == pytest.approx(0.45, abs=0.012)
    assert set(rewards(None)) == {0.45}


def test_a_honeypot_until_dominance_waits_for_the_target():
    attack = Attack(0, pure(0, 2), pure(1, 2), 0)
    instance = three_actions(history={"counts": [5, 5, 5], "means": [0, "0.9", "0.9"]})
    fixed = pairing(Match(instance, plan.trap(*astuple(attack)))).play()
    assert (fixed.switch_round, fixed.escape_round) == (0, 1)
    assert fixed.index_gap == pytest.approx(-0.9)
    waiting = pairing(Match(instance, plan.trap(*astuple(attack), until_dominant=True)))
    run = waiting.play()
    assert run.switch_round == taped(waiting).index(0) > 0
    assert run.index_gap > 0
