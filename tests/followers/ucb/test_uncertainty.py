"""Claims under noise, and for a range of c."""

import os
import re
from dataclasses import replace
from fractions import Fraction
from itertools import count
from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_games import attacked_keys
from reference import locked_rounds, play, tau, trap
from support import INSTANCES, instance_of, run, toy

import certify
from certify.followers.ucb.words.small_c import too_small_c
from certify.formulas.noise import effective_c
from certify.jobs.check import check_instance
from certify.jobs.instance.reader import read_instance
from certify.kernel.ucb import noise
from certify.kernel.ucb.index_bounds import IndexBounds
from certify.kernel.ucb.phased import luck
from certify.kernel.ucb.settings import clock_offset, ucb_of

RUNS = 10_000 if os.environ.get("HYPOTHESIS_PROFILE") == "deep" else 500


def certificate_of(instance):
    return check_instance(instance).certificate


def noisy_runs(instance, leader, runs):
    """Yields each round's actions and both mean payoffs. `leader(t, actions)` gives mixtures."""
    random, game, every = np.random.default_rng(0), instance.game, np.arange(runs)
    own, theirs = (np.array(side.rows(), dtype=float).T for side in (game.leader, game.follower))
    counts = np.tile(np.array(instance.past.counts, dtype=float), (runs, 1))
    sums = counts * np.array(instance.past.means, dtype=float)
    for t in range(1, instance.horizon + 1):
        if t <= instance.opening:
            actions = np.full(runs, t - 1)
        else:
            squared = float(ucb_of(instance).c_squared[0]) * log(t + clock_offset(instance))
            actions = (sums / counts + np.sqrt(squared / counts)).argmax(axis=1)
        mixes = leader(t, actions)
        paid = np.einsum("ij,ij->i", theirs[actions], mixes)
        counts[every, actions] += 1
        if instance.noise.bernoulli:
            sums[every, actions] += random.random(runs) < paid
        else:
            sums[every, actions] += random.normal(paid, float(instance.noise.sigma))
        yield actions, np.einsum("ij,ij->i", own[actions], mixes), paid


def lock_in_failures(certificate):
    instance, attack = certificate.instance, certificate.attack
    switch, escaped = tau(instance, attack), np.zeros(RUNS, dtype=bool)
    bait, squeeze = (np.array([mix], dtype=float) for mix in (attack.honeypot, attack.exploit))
    runs = noisy_runs(instance, lambda t, _: bait if t <= switch else squeeze, RUNS)
    for t, (actions, _, _) in zip(range(switch + certificate.lock_in.rounds), runs, strict=False):
        escaped |= (t >= switch) & (actions != attack.target)
    return escaped.mean()


def bounds_failures(certificate, runs=RUNS):
    """The share of runs in which some claim fails, for the leader with whom that is largest."""
    instance, bounds, rounding = certificate.instance, certificate.bounds, 1e-6
    game, span, anything = instance.game, bounds.follower_under_policy, (-np.inf, np.inf)
    greedy = np.eye(game.m)[np.array(game.leader.rows()).argmax(axis=0)]

    def failures(policy, floor, least, most):
        earned, paid, mixes = np.zeros(runs), np.zeros(runs), np.array(policy, dtype=float)
        for _, own, theirs in noisy_runs(instance, lambda _, actions: mixes[actions], runs):
            earned, paid = earned + own, paid + theirs
        holds = (float(floor) - rounding <= earned) & (earned <= float(bounds.ceiling) + rounding)
        holds &= float(max(bounds.follower_at_least, least)) - rounding <= paid
        return 1 - (holds & (paid <= float(most) + rounding)).mean()

    return max(
        failures(bounds.policy, bounds.floor, span.at_least, span.at_most),
        failures([bounds.blind.mix] * game.n, bounds.blind.floor, *anything),
        failures(greedy, -np.inf, *anything),
    )


NOISY = {
    "alone": ("0.2", 20, {}),
    "exploring": ("0.8", 30, {}),
    "history": ("0.5", 60, {"history": {"counts": [3, 6], "means": ["0.5", "0.2"]}}),
}


def noisy_toy(name):
    c, honeypot_rounds, keys = NOISY[name]
    return toy(c, honeypot_rounds, 400, noise={"sigma": "0.03", "delta": "0.05"}, **keys)


@pytest.mark.parametrize("name", NOISY)
def test_claims_fail_no_more_often_than_delta(name):
    certificate = certificate_of(noisy_toy(name))
    assert certificate.lock_in.rounds > 0
    assert lock_in_failures(certificate) + bounds_failures(certificate) <= 0.05


def coins(premium, rivals, c, horizon):
    """The leader earns from the first action alone, and more if it pays the follower less."""
    return instance_of(
        leader_payoffs=[[own] + [0] * len(rivals) for own in (0, 1)],
        follower_payoffs=[[paid, *rivals] for paid in (premium, 0)],
        horizon=horizon,
        ucb={"c": c},
        noise="bernoulli",
    )


COINS = {
    "small c": ("1", ["0.3"], "0.25", 1000),
    "rare rewards": ("0.2", ["0.01"], "0.1", 1000),
    "both explored": ("0.9", ["0.5"], "1", 500),
}


@pytest.mark.parametrize("name", COINS)
def test_with_0_1_rewards_claims_fail_no_more_often_than_delta(name):
    certificate = certificate_of(coins(*COINS[name]))
    assert certificate.bounds.floor > 0
    assert bounds_failures(certificate) <= 0.05


def test_a_ceiling_that_rests_on_deadlines_fails_no_more_often_than_delta():
    """A greedy leader earns more than the ceiling where the rival is unlucky early on."""
    certificate = certificate_of(coins("0.6", ["0.5"], "0.3", 2000))
    assert certificate.bounds.phased_witness.deadlines and certificate.bounds.ceiling < 1100
    assert bounds_failures(certificate) <= 0.05


@pytest.mark.parametrize("radii", [Fraction(1, 2), 0])
def test_the_same_test_catches_a_kernel_with_smaller_radii(monkeypatch, radii):
    """A radius grows as the root of the limit on a bet's wealth."""
    limit = luck.wealth_limit
    monkeypatch.setattr(luck, "wealth_limit", lambda *given: limit(*given) * radii**2)
    failures = {name: bounds_failures(certificate_of(coins(*COINS[name]))) for name in COINS}
    assert max(failures.values()) > 0.05
    assert radii or lock_in_failures(certificate_of(noisy_toy("alone"))) > 0.05


def test_bernoulli_rewards_give_a_useful_floor():
    certificate = certificate_of(read_instance(INSTANCES / "broker.yaml"))
    bounds, rounds = certificate.bounds, certificate.instance.horizon
    assert (certificate.sse.value, bounds.limit) == (Fraction(19, 30), Fraction(4, 5))
    assert bounds.verdict == "exploitable"
    assert bounds.floor / rounds >= Fraction("0.734")


@pytest.mark.parametrize(
    ("c", "verdict", "floor", "ceiling"),
    [("0.1", "open", 0, 450), ("0.5", "no_gain", 230, 330), ("sqrt(2)", "no_gain", 170, 250)],
)
def test_rare_rewards_in_thousands(c, verdict, floor, ceiling):
    bounds = certify.check(INSTANCES / "rare-rewards.yaml", c=c).bounds
    assert bounds.verdict == verdict
    assert 1000 * floor <= bounds.floor <= bounds.ceiling <= 1000 * ceiling


def test_a_long_history_is_exploitable_by_a_leader_who_sees_nothing():
    bounds = certificate_of(read_instance(INSTANCES / "long-history.yaml")).bounds
    assert (bounds.verdict, bounds.blind.floor, bounds.ceiling) == ("exploitable", 60_000, 60_000)


def test_the_lock_in_is_longer_where_rewards_vary_less():
    """Rare 0/1 rewards vary far less than their σ of ½ allows."""
    instance = read_instance(INSTANCES / "long-history.yaml")
    instance = replace(instance, history=replace(instance.history, counts=(20_000, *[3000] * 4)))
    rare, any_noise = (
        check_instance(replace(instance, noise=noise), bounds=False).certificate.lock_in.rounds
        for noise in (instance.noise, replace(instance.noise, bernoulli=False))
    )
    assert rare > 1.1 * any_noise > 0


def test_a_small_c_is_explained_with_one_that_settles_the_question():
    said = " ".join(run("check", INSTANCES / "toy-open.yaml").stdout.split())
    settling = re.search(r"run of bad luck .* With c = (\S+) it is proved that it can be", said)[1]
    assert certify.check(INSTANCES / "toy-open.yaml", c=settling).bounds.verdict == "exploitable"
    assert not list(too_small_c(toy("2", noise="bernoulli"), lambda _: "no_gain"))
    (hopeless,) = too_small_c(toy(noise="bernoulli"), lambda _: "open")
    assert "No c that was tried" in hopeless


def test_the_round_from_which_the_bonus_outgrows_the_radius():
    """With R(N) = σ·√(2 ln(4nN²/δ)) it is 20. Ours leaves half of δ to the paper's radius."""
    instance, real = read_instance(INSTANCES / "broker.yaml"), noise.REAL

    def is_outgrown(t):
        wide = noise.radius(Fraction(1, 2), 4, Fraction(1, 20), t * t, real)
        return effective_c(2, wide, t - 1, real).low > 0

    assert next(filter(is_outgrown, count(5))) == 20
    assert next(t for t in count(5) if IndexBounds(instance, t - 5).c_squared) == 27


def test_no_noise_changes_nothing():
    plain, zero = (certificate_of(toy(**keys)) for keys in ({}, {"noise": {"sigma": 0}}))
    assert (plain.lock_in, plain.margin, plain.bounds) == (zero.lock_in, zero.margin, zero.bounds)


def test_a_gap_that_dips_and_recovers_is_not_bisected():
    """With the paper's radius this gap is negative only after 3 to 62 rounds of the trap."""
    radius = 0.08 * sqrt(2 * log(4 * 2 * 1000 / 0.05))

    def gap(q):
        width = 0.01 * sqrt(log(3 + q))
        return (1 + 0.45 * q) / (1 + q) + (width - radius) / sqrt(1 + q) - (width + radius)

    assert [q for q in range(998) if gap(q) < 0] == list(range(3, 63))
    for sigma, most in (("0.08", 998), ("0.12", 3)):
        certificate = certificate_of(toy("0.01", 0, 1000, noise={"sigma": sigma}))
        assert 0 < certificate.lock_in.rounds <= most
        assert lock_in_failures(certificate) <= 0.05


def test_where_noise_defeats_an_attack_a_sigma_that_it_survives_is_given():
    certificate = certificate_of(toy(noise={"sigma": "0.05"}))
    sigma = certificate.survives.sigma
    assert (certificate.verdict, sigma) == ("rejected", Fraction("0.031"))
    assert certificate_of(toy(noise={"sigma": sigma})).verdict == "accepted"


def test_the_ends_of_a_range_of_c_are_not_enough():
    locked = [certificate_of(toy(c)).lock_in.rounds for c in ("0.37", "0.392", "0.393")]
    assert locked == [101, 4, 904]
    assert certificate_of(toy(["0.37", "0.393"])).lock_in.rounds <= 4


@given(attacked_keys(rounds=(1, 120), c=st.sampled_from([["0.1", "0.12"], ["0.4", "0.5"], [1, 2]])))
def test_a_range_holds_for_each_c_in_it(keys):
    instance = instance_of(**keys)
    certificate = check_instance(instance, bounds=False).certificate
    attack, box = certificate.attack, certificate.lock_in.exploration
    low, high = ucb_of(instance).c_squared
    for c_squared in (low + (high - low) * Fraction(step, 4) for step in range(5)):
        assert locked_rounds(instance, attack, c_squared=c_squared) >= certificate.lock_in.rounds
        rounds = list(play(instance, trap(instance, attack, certificate.sse.mix), c_squared))
        assert sum(own for _, own, _ in rounds) >= certificate.whole_horizon.total_at_least
        baited = [action for action, _, _ in rounds[: tau(instance, attack)]]
        rivals = instance.game.rivals(attack.target)
        for rival, fewest, most in zip(rivals, box.fewest, box.most, strict=True):
            assert fewest <= baited.count(rival) <= most
