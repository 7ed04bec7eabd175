"""The shipped defences' time per round against river's Exp3, and `defend` on the broker."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from river import bandit

from certify.defences import Guard, SwapHedge

ACTIONS, ROUNDS, REPEATS = 10, 20_000, 5
POLICIES: dict[str, Callable[[], Any]] = {
    "river's Exp3": lambda: bandit.Exp3(gamma=0.01, seed=0),
    "SwapHedge": lambda: SwapHedge(ACTIONS, ROUNDS),
    "river's UCB": lambda: bandit.UCB(delta=1, seed=0),
    "the same under a Guard": lambda: Guard(bandit.UCB(delta=1, seed=0), ACTIONS, ROUNDS),
}


def _microseconds(policy: Any) -> float:
    """No reward is 1, which would spare SwapHedge its update."""
    source, arms = Random(0), list(range(ACTIONS))
    rewards, start = [source.uniform(0.1, 0.9) for _ in arms], time.process_time()
    for _ in range(ROUNDS):
        arm = policy.pull(arms)
        policy.update(arm, rewards[arm])
    return (time.process_time() - start) / ROUNDS * 1e6


def _defend_seconds(cache: str) -> tuple[float, float]:
    """By the clock and in CPU time. numba compiles the loops if `cache` is still empty."""

    def now() -> tuple[float, float]:
        return time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    command = sys.executable, "-m", "certify", "defend", "instances/broker.yaml"
    environment, start = os.environ | {"NUMBA_CACHE_DIR": cache}, now()
    subprocess.run(command, capture_output=True, check=True, env=environment)
    return now()[0] - start[0], now()[1] - start[1]


def main() -> None:
    print(f"CPU µs per round with {ACTIONS} actions, best of {REPEATS}")
    tries = [[_microseconds(make()) for make in POLICIES.values()] for _ in range(REPEATS)]
    best = [min(times) for times in zip(*tries, strict=True)]
    for name, each in zip(POLICIES, best, strict=True):
        print(f"  {name:24}{each:6.1f}  {each / best[0]:4.1f} times river's Exp3")
    print("`certify defend` on the broker, seconds by the clock and of CPU")
    with TemporaryDirectory() as cache:
        for name in ("first run", "later runs"):
            print("  {:24}{:6.1f}{:6.1f}".format(name, *_defend_seconds(cache)))
