"""The monitor's delays beside river's detectors, its false alarms, and its time and memory."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
from river.drift import ADWIN, PageHinkley

from benchmarks._logs import adaptive_log, first_alarm
from benchmarks._processes import measured

LOGS = 200
CASES = {  # the mean before, the mean after, the last pull before the change, and the length
    "8% to 2% at 10,000": (0.08, 0.02, 10_000, 14_000),
    "exactly 1 to 0.45 at 1,000": (1, 0.45, 1_000, 1_200),
    "50% to 45% at 10,000": (0.5, 0.45, 10_000, 30_000),
    "none in 50,000, at 8%": (0.08, 0.08, 50_000, 50_000),
    "none in 50,000, at 50%": (0.5, 0.5, 50_000, 50_000),
}
PANDAS_AND_ADWIN = """
import sys, pandas
from river.drift import ADWIN
log = pandas.read_csv(sys.argv[1], parse_dates=["time"]).sort_values("time", kind="stable")
for arm, rewards in log.groupby("arm").reward:
    detector, drifts = ADWIN(), 0
    for reward in rewards.tolist():
        detector.update(reward)
        drifts += detector.drift_detected
"""


def _river_alarms(detector, rewards: np.ndarray, change: int) -> list[int]:
    """Up to the first after the change. A detector starts afresh after each."""
    alarms = []
    for pull, reward in enumerate(rewards.tolist(), 1):
        detector.update(reward)
        if detector.drift_detected:
            alarms.append(pull)
            if pull > change or change == len(rewards):
                break
    return alarms


def delays() -> None:
    detectors = {
        "monitor": lambda x, _: list(filter(None, [first_alarm(np.zeros(len(x), int), x)])),
        "ADWIN": lambda x, change: _river_alarms(ADWIN(), x, change),
        "PageHinkley": lambda x, change: _river_alarms(PageHinkley(mode="down"), x, change),
    }
    print(f"Median delay over {LOGS} logs, and in brackets the logs with a false alarm")
    for name, (before, after, change, length) in CASES.items():
        means = np.where(np.arange(length) < change, before, after).astype(float)
        draws = (np.random.default_rng(seed).random(length) for seed in range(LOGS))
        logs = [means] if before == 1 else [(x < means).astype(float) for x in draws]
        cells = []
        for detector, alarms_in in detectors.items():
            found = [alarms_in(rewards, change) for rewards in logs]
            false = sum(min(alarms, default=np.inf) <= change for alarms in found)
            late = [
                min((a - change for a in alarms if a > change), default=np.inf) for alarms in found
            ]
            delay = f"{np.median(late):,.0f} " if change < length else ""
            cells.append(f"{detector} {delay}({false})")
        print(f"{name:>28}: {', '.join(cells)}", flush=True)


def false_alarms() -> None:
    logs = (adaptive_log(seed, 20_000) for seed in range(2_000))
    alarms = sum(first_alarm(log.arms, log.rewards) is not None for log in logs)
    print(f"{alarms} of 2,000 adaptive logs of 20,000 rows and no fall raise an alarm", flush=True)


def write_log(path: Path, rows: int) -> None:
    """20 arms with 5% clicks, newest first. Arm 7 stops paying half way."""
    duckdb.execute(
        "SET enable_progress_bar = false; "
        f"COPY (SELECT TIMESTAMP '2025-01-01' + to_seconds({rows} - range) AS time, "
        "hash(range) % 20 AS arm, "
        f"(hash(range || 'x') % 100 < if(arm = 7 AND range < {rows // 2}, 1, 5))::INT AS reward, "
        f"0.05 AS propensity FROM range({rows})) TO '{path}'"
    )


def scale() -> None:
    with TemporaryDirectory() as folder:
        log, times = Path(folder) / "log.csv", []
        for rows in (10**4, 10**6, 10**7):  # the first run compiles the search
            write_log(log, rows)
            seconds, memory = measured(sys.executable, "-m", "certify", "monitor", log)
            times.append(seconds)
            print(f"{rows:>10,} rows: {seconds:.1f} s, {memory:.0f} MiB", flush=True)
        seconds, memory = measured(sys.executable, "-c", PANDAS_AND_ADWIN, log)
        print(f"pandas with an ADWIN per arm: {seconds:.1f} s, {memory:.0f} MiB")
        print(f"ours to theirs: {times[2] / seconds:.2f}; 10^7 to 10^6: {times[2] / times[1]:.1f}")


def main() -> None:
    delays()
    false_alarms()
    scale()
