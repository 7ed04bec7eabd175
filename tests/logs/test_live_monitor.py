"""`certify.Monitor`, and the claims held against simulated logs whose true means are known."""

import doctest
import os
import pickle
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from broker_log import EXAMPLE, broker_rows

import certify
from benchmarks._logs import adaptive_log, first_alarm
from certify.kernel.logs.values import RewardRange
from certify.logs import live
from certify.logs.fit import payoff_range

RUNS = 2000 if os.environ.get("HYPOTHESIS_PROFILE") == "deep" else 40


def fed(monitor, arms, rewards):
    return [alarm for pull in zip(arms, rewards, strict=True) if (alarm := monitor.update(*pull))]


def test_it_raises_the_alarms_of_the_whole_log_and_survives_pickling():
    _, arms, rewards, _ = zip(*broker_rows(EXAMPLE), strict=True)
    rewards = [0.1 + 0.2 * reward for reward in rewards]
    monitor = certify.Monitor(range=(0.1, 0.31), delta="1/10")
    assert fed(monitor, arms[:1550], rewards[:1550]) == []
    monitor = pickle.loads(pickle.dumps(monitor))
    (raised,) = fed(monitor, arms[1550:], rewards[1550:])
    whole = certify.monitor(arms, rewards, range="0.1..0.31", delta=0.1)
    assert monitor.alarms == list(whole.alarms) == [replace(raised, since=whole.alarms[0].since)]
    assert not doctest.testmod(live).failed


def test_a_small_fall_is_found_by_comparing_two_long_runs():
    rewards = [0.5] * 2048 + [0.375] * 1024
    monitor = certify.Monitor()
    (alarm,) = fed(monitor, "A" * 3072, rewards)
    assert (alarm.row, alarm.level, alarm.later.bet) == (2560, Fraction(7, 16), None)
    assert "higher in rows 1 to 2,048" in certify.verify(certify.monitor(["A"] * 3072, rewards))[2]


def test_its_memory_grows_with_the_logarithm():
    monitor, sizes = certify.Monitor(), []
    for count in (2_000, 18_000):
        fed(monitor, [0] * count, np.random.default_rng(count).integers(0, 2, count))
        sizes.append(len(pickle.dumps(monitor)))
    assert sizes[1] < 1.5 * sizes[0] < 20_000


@pytest.mark.parametrize(
    "pull", [("A", 2), ("A", None), ("A", float("nan")), ("A", "high"), (None, 1), ([], 1)]
)
def test_a_refused_pull_changes_nothing(pull):
    monitor = certify.Monitor()
    before = pickle.dumps(monitor)
    with pytest.raises(certify.InputError, match="row 1"):
        monitor.update(*pull)
    assert pickle.dumps(monitor) == before


def test_the_delay_after_an_exact_fall():
    monitor = certify.Monitor()
    assert [alarm.row for alarm in fed(monitor, "A" * 1020, [1] * 1000 + [0.45] * 20)] == [1009]


def test_adaptive_logs_without_a_fall_seldom_alarm():
    logs = (adaptive_log(seed, 2000) for seed in range(RUNS))
    alarms = sum(first_alarm(log.arms, log.rewards) is not None for log in logs)
    assert alarms <= 0.05 * RUNS


def test_what_an_alarm_says_of_the_true_means_holds():
    raised = false = 0
    for seed in range(RUNS // 4):
        log, monitor = adaptive_log(seed, 1500, falls=True), certify.Monitor()
        fed(monitor, log.arms.tolist(), log.rewards.tolist())
        for alarm in monitor.alarms:
            rows = (slice(w.first_row - 1, w.last_row) for w in (alarm.earlier, alarm.later))
            before, after = (log.means[r][log.arms[r] == alarm.arm].mean() for r in rows)
            raised += 1
            false += not (before > alarm.level > after if alarm.later.bet else before > after)
    assert raised >= RUNS // 8 and false <= 0.05 * (RUNS // 4)


def test_the_regret_bound_is_below_the_true_regret():
    runs, found = max(RUNS // 10, 6), []
    for seed in range(runs):
        log = adaptive_log(3 * seed, 6000, steered=True)
        table = {"arm": log.arms, "reward": log.rewards, "propensity": log.chances}
        regret = certify.monitor(table).regret
        found.append((regret.at_least, log.regrets[int(regret.arm)]))
    assert sum(bound > true for bound, true in found) <= 0.05 * runs
    assert sum(bound > 0 for bound, _ in found) >= runs / 2


def test_a_payoff_range_holds_the_true_mean_at_all_times():
    declared, missed = RewardRange(Fraction(-1), Fraction(3)), 0
    for seed in range(RUNS):
        draws = np.random.default_rng(seed)
        chance = draws.random() ** 3
        totals = np.cumsum(4 * (draws.random(1024) < chance) - 1)
        found = [
            payoff_range(n, Fraction(int(totals[n - 1])), declared, Fraction(1, 20))
            for n in (1, 16, 128, 1024)
        ]
        missed += not all(cell.low <= 4 * chance - 1 <= cell.high for cell in found)
        assert found[-1].high - found[-1].low < 0.5
    assert missed <= 0.05 * RUNS
