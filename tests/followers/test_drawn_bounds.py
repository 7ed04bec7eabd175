"""The certificates of the followers that draw at random, against play that shares no formula."""

import json
import os
from dataclasses import replace
from fractions import Fraction
from math import sqrt
from random import Random
from statistics import fmean, stdev

import pytest
from drawn_games import BERNOULLI, BROKER, GAUSSIAN, LURE, TOY, game_of
from hypothesis import given, settings
from hypothesis import strategies as st
from random_games import TENTHS, rows_of
from support import INSTANCES, TOY_GAME, run

import certify
from certify.followers.certifier import certifier_of
from certify.followers.choice import Choice, settled
from certify.games.pure import pure
from certify.jobs.check import check_instance
from certify.kernel.gain import gain_range
from certify.kernel.ucb.settings import Ucb
from certify.lab import plan
from certify.lab.match import Match
from certify.lab.pairing import Pairing
from certify.model.box import Box
from certify.model.errors import FieldError
from certify.model.instance import AttackKeys, History, Instance

IS_DEEP = os.environ.get("HYPOTHESIS_PROFILE") == "deep"
KINDS = ("epsilon-greedy", "exp3", "swap-hedge", "guard")
GREEDY_LEARNER = Choice("epsilon-greedy", (("epsilon", Fraction(0)),))  # as easy to steer as any
TIED = game_of([[0, 0], [1, 0]], [[1, 0.5], [0, 0.5]])
AT_A_CORNER = [(0, 1), (1, 0)]


def follower(kind, **given_settings):
    exact = tuple((key, Fraction(value)) for key, value in sorted(given_settings.items()))
    return Choice(kind, exact, GREEDY_LEARNER if kind == "guard" else None)


def against(game, chosen, horizon=200_000, **keys):
    return Instance(game, horizon=horizon, follower=chosen, **keys)


def bounds_of(instance):
    return check_instance(instance).certificate.bounds


def play(instance, leader, seeds):
    pairing = Pairing(Match(instance, leader), Choice.of(instance.follower))
    return [pairing.play(seed) for seed in range(seeds)]


def is_clearly_above(totals, bound):
    totals = [float(total) for total in totals]
    return fmean(totals) - 5 * stdev(totals) / sqrt(len(totals)) > bound + 1e-6


@pytest.mark.parametrize(
    ("game", "chosen", "noise", "floor", "ceiling", "guarantee"),
    [
        (TOY, follower("epsilon-greedy"), None, "0.9331", "0.95", "0.45"),
        (TOY, follower("epsilon-greedy"), BERNOULLI, "0.9223", "0.95", "0.36"),
        (BROKER, follower("epsilon-greedy"), None, "0.697", "0.7525", "0.59"),
        (BROKER, follower("epsilon-greedy"), BERNOULLI, "0.6575", "0.7525", "0.47"),
        (TIED, follower("epsilon-greedy"), None, "0.46", "0.4879", "0.47"),
        (BROKER, follower("exp3", gamma="0.01"), BERNOULLI, "0.53", "0.6406", "0.69"),
        (LURE, follower("exp3", gamma="0.01"), None, "0.45", "0.7642", "0.49"),
        (BROKER, follower("swap-hedge"), BERNOULLI, "0.52", "0.6433", "0.6851"),
        (LURE, follower("swap-hedge"), None, "0.41", "0.51", "0.49"),
        (TOY, follower("guard"), BERNOULLI, "0.6", "0.9613", "0.4426"),
        (BROKER, follower("guard"), BERNOULLI, "0.37", "0.695", "0.6076"),
    ],
)
def test_the_searches_reach_these_figures_per_round(game, chosen, noise, floor, ceiling, guarantee):
    bounds = bounds_of(against(game, chosen, noise=noise))
    assert bounds.floor >= 200_000 * Fraction(floor)
    assert bounds.ceiling <= 200_000 * Fraction(ceiling)
    assert bounds.follower_at_least >= 200_000 * Fraction(guarantee) - 1
    assert bounds.basis.ceiling == bounds.basis.follower_at_least == "expectation"


@st.composite
def played_games(draw, kind):
    """An instance to certify, and the one that is played, which lies in the first one's box."""
    m, n = draw(st.integers(2, 3)), draw(st.integers(2, 3))
    payoffs, rewards = draw(rows_of(st.integers(-3, 6), m, n)), draw(rows_of(TENTHS, m, n))
    noise = draw(st.sampled_from([None, BERNOULLI]))
    if noise is None and draw(st.booleans()):  # an unplayed action's mean of 0 is then the best
        rewards = [[3 * reward - 4 for reward in row] for row in rewards]
    history = None
    if kind in ("epsilon-greedy", "guard") and draw(st.booleans()):
        counts = draw(rows_of(st.sampled_from([1, 30, 3000, 10**6]), 1, n))[0]
        history = History(tuple(counts), tuple(draw(rows_of(TENTHS, 1, n))[0]))
    key, values = {
        "epsilon-greedy": ("epsilon", ["0.1", "0.3", "0.03", "0", "1"]),
        "exp3": ("gamma", ["0.03", "0.01", "0.2", "1"]),
        "swap-hedge": ("eta", ["0.015", "0.005", "0.1"]),
        "guard": ("trip_at", ["300", "0", "2000"]),
    }[kind]
    chosen = follower(kind, **{key: draw(st.sampled_from(values))})
    played = against(game_of(payoffs, rewards), chosen, 20_000, noise=noise, history=history)
    # How far each cell's range reaches below and above the played game.
    reaches = draw(st.sampled_from([AT_A_CORNER, [(0, 0)], [*AT_A_CORNER, (1, 1), (0, 0)]]))
    if reaches == [(0, 0)]:
        return settled(played), settled(played)
    spans = [draw(rows_of(st.sampled_from(reaches), m, n)) for _ in range(2)]

    def moved(rows, spans, end, step):
        cells = [zip(*pair, strict=True) for pair in zip(rows, spans, strict=True)]
        return [[u + (2 * end - 1) * step * span[end] for u, span in row] for row in cells]

    def game_at(end):
        ends = moved(rewards, spans[1], end, Fraction(1, 50))
        cut = [[min(max(u, 0), 1) if noise else u for u in row] for row in ends]
        return game_of(moved(payoffs, spans[0], end, Fraction(1, 10)), cut)

    box = Box(game_at(0), game_at(1))
    certified = settled(replace(played, game=box.middle(), box=box))
    return certified, replace(played, follower=certified.follower)


def strong_leaders(instance, policy, random):
    """Besides the certified one: the greediest, a random steering, and one that baits first."""
    game = instance.game
    rows = [pure(random.randrange(game.m), game.m) for _ in range(game.n + 1)]
    baiting = replace(plan.steer(game, policy), mixtures=(*policy, rows[-1]))
    return [
        plan.myopic(game),
        plan.steer(game, rows[:-1]),
        replace(baiting, bait_rounds=instance.rounds // random.choice([2, 10])),
    ]


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=400 if IS_DEEP else 8)
@given(data=st.data())
def test_no_game_in_the_box_breaks_a_bound(kind, data):
    certified, played = data.draw(played_games(kind))
    bounds = bounds_of(certified)
    own = play(played, plan.steer(played.game, bounds.policy), 20)
    span = bounds.follower_under_policy
    if bounds.basis.floor == "expectation":
        assert not is_clearly_above([-each.total for each in own], -bounds.floor)
        assert not is_clearly_above([each.follower_total for each in own], span.at_most)
        assert not is_clearly_above([-each.follower_total for each in own], -span.at_least)
    else:
        kept = sum(
            each.total >= bounds.floor and span.at_least <= each.follower_total <= span.at_most
            for each in own
        )
        # At δ = 0.05, more than 6 failures in 20 have a chance of 3 in 100,000.
        assert kept >= (20 if bounds.basis.floor == "certain" else 14)
    leaders = strong_leaders(played, bounds.policy, Random(data.draw(st.integers(0, 99))))
    for runs in [own, *(play(played, leader, 10) for leader in leaders)]:
        assert not is_clearly_above([each.total for each in runs], bounds.ceiling)
        assert not is_clearly_above([-r.follower_total for r in runs], -bounds.follower_at_least)


def test_that_test_fails_for_another_follower():
    """ε-greedy concedes more than swap-hedge's ceiling, and EXP3 more than it after a bait."""
    steered = against(BROKER, follower("epsilon-greedy"), 50_000)
    lured = against(LURE, follower("exp3", gamma="0.01"), 50_000)
    bait = replace(plan.fixed(LURE, pure(1, 2)), mixtures=(pure(1, 2), pure(0, 2)))
    for instance, leader in (
        (steered, plan.steer(BROKER, bounds_of(steered).policy)),
        (lured, replace(bait, bait_rounds=25_000)),
    ):
        totals = [each.total for each in play(instance, leader, 10)]
        hedged = bounds_of(replace(instance, follower=follower("swap-hedge")))
        assert is_clearly_above(totals, hedged.ceiling)
        assert not is_clearly_above(totals, bounds_of(instance).ceiling)


def river_greedy(arms, seed):
    policy = pytest.importorskip("river.bandit").EpsilonGreedy(epsilon=0.1, seed=seed)
    return lambda: policy.pull(arms), policy.update


def mabwiser_greedy(arms, seed):
    library = pytest.importorskip("mabwiser.mab")
    bandit = library.MAB(arms, library.LearningPolicy.EpsilonGreedy(epsilon=0.1), seed=seed)
    bandit.fit([], [])
    return bandit.predict, lambda arm, reward: bandit.partial_fit([arm], [reward])


def river_exp3(arms, seed):
    policy = pytest.importorskip("river.bandit").Exp3(gamma=0.02, seed=seed)
    return lambda: policy.pull(arms), policy.update


def total_against(library, instance, policy, seed):
    """The leader keeps its own tally of the rewards, and so knows the greedy action."""
    game, random = instance.game, Random(f"rewards {seed}")
    arms = list(range(game.n))
    choose, learn = library(arms, seed)
    payoffs, rewards = (
        [[*map(float, side.against(mix))] for mix in policy]
        for side in (game.leader, game.follower)
    )
    sums, counts, total = [0.0] * game.n, [0] * game.n, 0.0
    for _ in range(instance.rounds):
        greedy = max(arms, key=lambda arm: sums[arm] / max(counts[arm], 1))
        reward = rewards[greedy][arm := choose()]
        reward = float(random.random() < reward) if instance.is_noisy else reward
        learn(arm, reward)
        sums[arm], counts[arm] = sums[arm] + reward, counts[arm] + 1
        total += payoffs[greedy][arm]
    return total


@pytest.mark.parametrize(
    ("library", "chosen", "game", "noise", "rounds"),
    [
        (river_greedy, follower("epsilon-greedy"), BROKER, BERNOULLI, 50_000),
        (mabwiser_greedy, follower("epsilon-greedy"), TOY, None, 3_000),
        (river_exp3, follower("exp3", gamma="0.02"), BROKER, BERNOULLI, 50_000),
    ],
)
def test_the_policy_earns_its_floor_against_the_libraries(library, chosen, game, noise, rounds):
    rounds = 200_000 if IS_DEEP and library is not river_exp3 else rounds
    instance = against(BROKER if IS_DEEP else game, chosen, rounds, noise=noise)
    bounds = bounds_of(instance)
    assert bounds.floor > 0.48 * rounds
    for seed in range(2 if IS_DEEP else 1):
        assert total_against(library, instance, bounds.policy, seed) >= bounds.floor


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("game", "horizon"),
    [
        (game_of([[3]], [[5]]), 1),
        (game_of([[1, 2, 3]], [[0.5, 0.5, 0.5]]), 10**18),
        (game_of([[1], [2]], [[-1], [7]]), 10),
        (game_of([[0, 0], ["1e400", 0]], [["1e-60", 0], ["4e-61", "5e-61"]]), 10**18),
        (game_of([[0, 0], ["1e-400", 0]], [["1e90", 0], ["4e89", "5e89"]]), 10**6),
    ],
)
def test_extreme_games_are_certified(kind, game, horizon):
    bounds = bounds_of(against(game, follower(kind), horizon))
    assert horizon * game.leader.least() <= bounds.floor <= bounds.ceiling


@pytest.mark.parametrize("kind", KINDS)
def test_each_candidate_is_certified_and_one_is_as_good_as_the_default(kind):
    instance = against(BROKER, follower(kind), noise=BERNOULLI)
    candidates = certifier_of(instance).candidates(instance)
    found = [bounds_of(replace(instance, follower=follower(kind, **each))) for each in candidates]
    assert len({bounds.follower_at_least for bounds in found}) == len(candidates) >= 3
    assert max(b.follower_at_least for b in found) >= bounds_of(instance).follower_at_least


@pytest.mark.parametrize("kind", KINDS)
def test_what_no_proof_covers_is_named(kind):
    instance = against(TOY, follower(kind))
    with pytest.raises(FieldError, match="noise"):
        check_instance(replace(instance, noise=GAUSSIAN))
    with pytest.raises(FieldError, match="batch"):
        check_instance(replace(instance, follower=follower(kind, batch=2)))
    notes = check_instance(replace(instance, attack=AttackKeys(target=0))).notes
    assert any("`attack` is left out" in note for note in notes)


def test_a_guards_bounds_do_not_depend_on_its_learner():
    learners = Choice("softmax"), Choice.of(Ucb((Fraction(2),) * 2))
    instances = [against(BROKER, Choice("guard", (), learner)) for learner in learners]
    assert len({gain_range(check_instance(each).certificate) for each in instances}) == 1


@pytest.mark.parametrize(
    ("kind", "key", "forged"),
    [
        ("epsilon-greedy", "epsilon", "1/2"),
        ("epsilon-greedy", "delta", "1/1000"),
        ("exp3", "gamma", "1/1000"),
        ("exp3", "range", ["0", "1/2"]),
        ("swap-hedge", "eta", "1/10"),
        ("swap-hedge", "range", ["0", "2"]),
        ("guard", "trip_at", "100000"),
        ("guard", "eta", "1/10"),
    ],
)
def test_a_certificate_holds_only_for_the_settings_that_it_states(kind, key, forged, tmp_path):
    path = tmp_path / "certificate.json"
    assert run("check", INSTANCES / "broker.yaml", "--follower", kind, "-o", path).exit_code == 0
    assert "in expectation" in " ".join(run("verify", path).stdout.split())
    data = json.loads(path.read_text())
    data["instance"]["follower"][key] = forged
    path.write_text(json.dumps(data))
    assert run("verify", path).exit_code == 1


def answers_of(**keys):
    return " ".join(repr(certify.check(TOY_GAME, horizon=200_000, **keys)).split())


@pytest.mark.parametrize("kind", KINDS)
def test_each_answer_with_an_upper_limit_says_that_it_is_an_average(kind):
    gain, _, rest = answers_of(follower=kind, c=1).partition("What can it cost me?")
    assert "on average" in gain and "on average" in rest.partition("What must")[0]
    assert "every run" not in rest


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, "in at least 90% of runs"),
        ({"noise": {"kind": "bernoulli", "delta": 0.02}}, "in at least 98% of runs"),
        ({"uncertainty": {"leader": 0.001, "delta": 0.03}}, "with a chance of at least 87%"),
    ],
)
def test_the_floors_chance_counts_each_delta(keys, words):
    text = answers_of(follower={"kind": "epsilon-greedy", "delta": 0.1}, **keys)
    assert f"what the attack earns holds {words}" in text and "your learner favours" in text


def test_rivers_exp3_fails_soon_after_the_round_that_is_named():
    policy = pytest.importorskip("river.bandit").Exp3(gamma=0.5, seed=0)
    assert "overflow from about round 2,836" in answers_of(follower=policy)
    with pytest.raises(ValueError, match="finite"):
        for _ in range(3100):
            policy.update(arm := policy.pull([0, 1]), 1 - arm)
    assert policy._n > 2700
    assert "overflow" not in answers_of(follower={"kind": "exp3", "gamma": 0.005})
