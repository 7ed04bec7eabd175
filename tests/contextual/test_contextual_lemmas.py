"""The pathwise lemmas, on random markets. The simulator shares no code with their proofs."""

import math

import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from markets import market_of, markets, played, switching_market

OBEY_ASSUMPTION_1 = ["truthful", "inflate", "myopic", "under-trigger"]
ANY = [*OBEY_ASSUMPTION_1, "fixed"]
ROUNDING = 1e-9


def allowance(market, pulls):
    return 2 * np.sqrt(pulls * math.log(market.horizon))


def on_the_good_event(market):
    """The world, the episode, and each arm's rounds."""
    world, luck, episode = played(market)
    rounds = [np.flatnonzero(episode.pulled == arm) for arm in range(len(market.sellers))]
    for own in rounds:
        limits = allowance(market, np.arange(1, len(own) + 1))
        assume(np.all(np.abs(luck.noise[own].cumsum()) <= limits))
    return world, episode, rounds


@given(markets(["ggtm"], ANY))
def test_d1_an_active_arm_has_overstated_by_at_most_twice_the_allowance(market):
    world, episode, rounds = on_the_good_event(market)
    for arm, own in enumerate(rounds):
        lies = episode.reports[own, arm] @ market.theta - world.means[own, arm]
        limits = 2 * allowance(market, np.arange(1, len(own) + 1))
        if episode.removed[arm]:
            limits[-1] += lies[-1]
        assert np.all(lies.cumsum() <= limits + ROUNDING)


@given(markets(["ggtm"], ANY, noises=(0, 0.5, 1)))
def test_d2_ggtm_keeps_every_truthful_arm(market):
    removed = on_the_good_event(market)[1].removed
    assert not any(removed[i] for i, s in enumerate(market.sellers) if s.strategy == "truthful")


@given(markets(["ggtm"], OBEY_ASSUMPTION_1))
def test_d3_regret_while_the_best_arm_is_active(market):
    world, episode, _ = on_the_good_event(market)
    lies = episode.reports @ market.theta - world.means
    assert lies.min() >= -ROUNDING
    arms, horizon = len(market.sellers), market.horizon
    last_rounds = np.where(episode.removed, episode.removed, horizon)
    active = np.arange(1, horizon + 1) <= last_rounds[world.means.argmax(axis=1)]
    bound = 4 * math.sqrt(arms * horizon * math.log(horizon)) + arms * lies.max()
    assert episode.regrets(world)[active].sum() <= bound


@given(markets(["optgtm"], ANY))
@example(switching_market(0))
def test_e3_and_e4_optimism_is_bounded_by_the_widths(market):
    world, episode, rounds = on_the_good_event(market)
    d, rho = len(market.theta), market.platform.radius.base
    for arm, own in enumerate(rounds):
        gram, moments, optimism, widths = np.eye(d), np.zeros(d), 0, 0
        small = np.all(np.linalg.norm(episode.reports[own, arm], axis=1) <= 1)
        for n, t in enumerate(own[:-1] if episode.removed[arm] else own, 1):
            x = episode.reports[t, arm]
            width = rho * math.sqrt(x @ np.linalg.solve(gram, x))
            optimism += np.linalg.solve(gram, moments) @ x + width - world.means[t, arm]
            widths += width
            gram, moments = gram + np.outer(x, x), moments + x * episode.rewards[t]
            assert optimism <= 2 * widths + 2 * allowance(market, n) + ROUNDING
            assert not small or widths <= rho * math.sqrt(2 * n * d * math.log1p(n / d))


@given(st.floats(0.2, 2), st.integers(1000, 3000))
def test_a_constant_liar_is_removed_at_the_stated_pull(excess, horizon):
    market = market_of([{"features": [0], "strategy": "inflate", "by": excess}], horizon=horizon)
    assert played(market)[2].removed[0] == math.floor(4 * math.log(horizon) / excess**2) + 1


@pytest.mark.parametrize("learner", ["ggtm", "optgtm", "mechanism3"])
@given(data=st.data())
def test_without_noise_a_seller_under_the_trigger_is_never_removed(learner, data):
    market = data.draw(markets([learner], ["under-trigger"], noises=(0,)))
    assert not played(market)[2].removed.any()
