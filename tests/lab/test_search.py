"""`--leader searched`: what it finds, how sure it may be, and the gate."""

import json
from fractions import Fraction

import numpy as np
import pytest
from support import INSTANCES, IS_DEEP, TOY_GAME, run

import certify
from certify.lab import search
from certify.lab.pairing import Pairing

BROKER = INSTANCES / "broker.yaml"
LAWS = {  # each draws samples of the mean 0.3
    "two values": lambda random, size: 1.0 * (random.random(size) < 0.3),
    "uniform": lambda random, size: 0.6 * random.random(size),
    "rare collapse": lambda random, size: 0.3 / 0.93 * (random.random(size) < 0.93),
}


def test_it_gains_against_epsilon_greedy_on_the_broker(short_search):
    found = certify.simulate(BROKER, "searched", "epsilon-greedy", seeds=100)
    assert found.confidence == 0.95
    assert 0.04 < found.gain_at_least < found.data["means"]["gain"]["mean"]


@pytest.mark.skipif(not IS_DEEP, reason="luck in the first rounds decides, so it takes many runs")
@pytest.mark.parametrize("seed", [0, 1000, 2000])
def test_it_gains_against_softmax_on_the_broker(seed):
    softmax = {"kind": "softmax", "tau": "0.05"}
    assert certify.simulate(BROKER, "searched", softmax, seed=seed).gain_at_least > 0.01


def test_it_baits_exp3_and_needs_to_see_nothing_for_that(short_search):
    found = certify.simulate(INSTANCES / "lure.yaml", seeds=80)
    assert found.gain_at_least > 0.15
    assert (found.data["leader"]["style"], found.data["leader"]["bait"]) == ("fixed", ["1", "0"])
    assert "It need see nothing" in " ".join(repr(found).split())


def test_the_measuring_seeds_are_fresh_and_the_result_repeats(short_search, monkeypatch):
    played, play = [], Pairing.play
    monkeypatch.setattr(Pairing, "play", lambda *a: played.append(a[1]) or play(*a))
    keys = {"horizon": 300, "seeds": 20, "seed": 7}
    found = certify.simulate(BROKER, "searched", "epsilon-greedy", workers=1, **keys)
    assert played[-20:] == list(range(7, 27)) and min(played[:-20]) > 100_000
    assert (
        certify.simulate(BROKER, "searched", "epsilon-greedy", workers=3, **keys).data == found.data
    )


def test_a_race_is_not_decided_by_one_unlucky_seed():
    class Track(search._Track):
        def ranked(self, plans, seeds):
            return sorted(plans, key=lambda plan: -sum(self.totals[plan][s] for s in seeds))

    track = Track(None, None, 1)
    track.totals |= {"safe": [6] * 8, "risky": [4] + [8] * 7, "lucky": [9] + [1] * 7}
    track.totals["poor"] = [0] * 8
    assert track.halved(list(track.totals), range(8), 1)[0] == "risky"
    assert track.challenged("safe", ["lucky", "poor"], range(8)) == "safe"


@pytest.mark.parametrize("size", [1, 20, 200])
@pytest.mark.parametrize("law", LAWS)
def test_the_bound_fails_no_more_often_than_it_says(law, size):
    random, repeats = np.random.default_rng(size), 2000 if IS_DEEP else 100
    bounds = np.array([search.mean_at_least(LAWS[law](random, size)) for _ in range(repeats)])
    assert np.mean(bounds > 0.3) <= 0.05
    assert size < 200 or np.median(bounds) > 0.2


def test_that_test_fails_students_interval_and_a_bolder_bound(monkeypatch):
    samples = LAWS["rare collapse"](np.random.default_rng(0), (100, 20))
    students = samples.mean(axis=1) - 1.73 * samples.std(axis=1, ddof=1) / 20**0.5
    monkeypatch.setattr(search, "CONFIDENCE", 0.5)
    bolder = np.array([search.mean_at_least(each) for each in samples])
    assert min(np.mean(students > 0.3), np.mean(bolder > 0.3)) > 0.1


def test_the_bound_of_a_simulation_lies_below_the_true_gain():
    """A learner that always explores pays this leader 1/2 a round, where V = 10/11."""
    game = {**TOY_GAME, "horizon": 3, "follower": {"kind": "epsilon-greedy", "epsilon": 1}}
    found = [certify.simulate(game, [0, 1], seeds=10, seed=10 * k, workers=1) for k in range(40)]
    truth = Fraction(1, 2) - Fraction(10, 11)
    assert sum(each.gain_at_least > truth for each in found) <= 2
    assert sum(each.data["means"]["gain"]["mean"] > truth for each in found) > 10


@pytest.mark.parametrize(("allowed", "code"), [("0.01", 1), ("0.5", 3)])
@pytest.mark.parametrize("leader", [(), ("--leader", "reactive")])
def test_the_gate_fails_or_stays_open(allowed, code, leader, short_search, monkeypatch):
    monkeypatch.setattr(search, "fresh_runs", lambda pairing: 100)
    flags = "--follower", "epsilon-greedy", "--horizon", 5000, "--max-gain", allowed, *leader
    result = run("simulate", BROKER, *flags, "--json")
    data = json.loads(result.stdout)
    assert (result.exit_code, data["gain_at_least"] > float(allowed)) == (code, code == 1)
    assert data["notes"][-1].startswith(
        f"--max-gain {allowed} {'fails' if code == 1 else 'is open'}"
    )


def test_finding_nothing_is_not_called_safe(short_search):
    result = run("simulate", INSTANCES / "no-gain.yaml", "--horizon", 500, "--max-gain", 0)
    printed = " ".join(result.stdout.split())
    assert result.exit_code == 3
    assert "Not shown here, which does not mean safe" in printed
    assert "no simulation proves safety" in printed
