"""How the cost of `check` and `verify` grows with the game and the horizon."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from unittest.mock import patch

import numpy as np

from benchmarks._games import against_ucb, seconds, uniform
from certify.jobs.check import check_instance
from certify.kernel import verify

TOY = Path(__file__).parent.parent / "instances" / "toy.yaml"
SEEDS = range(3)


def process(*arguments: object) -> tuple[float, int]:
    """The seconds and peak megabytes of one Python process."""
    start = perf_counter()
    child = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise RuntimeError(f"{arguments} failed")
    return perf_counter() - start, usage.ru_maxrss // 1024


def toy() -> None:
    jobs = [("-c", "import cvxpy"), ("-m", "certify", "check", TOY)]
    jobs.append((*jobs[1], "--horizon", "1e18"))
    rounds = [[process(*job)[0] for job in jobs] for _ in range(5)]  # in turn, to share any drift
    base, short, long = map(min, zip(*rounds, strict=True))
    print(
        f"toy check: {short:.2f} s, {short / base:.2f}× `import cvxpy`; "
        f"at T = 10^18, {long / short:.2f}× that"
    )


def sweep() -> None:
    """Set CERTIFY_BEFORE to a checkout of another release, to compare with it."""
    job = ("-P", "-m", "certify", "sweep", TOY, "--over", "c=0.1..0.5:100")
    times = [min(process(*job)[0] for _ in range(3))]
    if before := os.environ.get("CERTIFY_BEFORE"):
        with patch.dict(os.environ, PYTHONPATH=before):
            times.append(min(process(*job)[0] for _ in range(3)))
    against = f", {times[0] / times[1]:.2f}× the other checkout" if before else ""
    print(f"toy sweep, 100 points: {times[0]:.2f} s{against}")


def check_seconds(size: int, horizon: int) -> float:
    instances = [against_ucb(uniform(size, seed), horizon=horizon) for seed in SEEDS]
    return sum(seconds(partial(check_instance, each)) for each in instances) / len(instances)


def growth() -> None:
    check_seconds(30, 10**6)  # imports are not timed
    times = {size: check_seconds(size, 10**6) for size in (10, 32, 100, 316)}
    for small, large in zip(times, list(times)[1:], strict=False):
        print(
            f"ten times the payoffs, {small}×{small} to {large}×{large}: {times[small]:.2f} s to "
            f"{times[large]:.2f} s, {times[large] / times[small]:.1f}×",
            flush=True,
        )
    for size in (10, 100):
        ratios = [check_seconds(size, horizon) / times[size] for horizon in (10**12, 10**18)]
        print(
            f"{size}×{size}, T = 10^12 and 10^18 against 10^6: "
            f"{ratios[0]:.2f}× and {ratios[1]:.2f}×",
            flush=True,
        )


def verifying() -> None:
    for size in (2, 10, 100):
        instance = against_ucb(uniform(size, 0), horizon=10**6)
        certificate = check_instance(instance).certificate
        ratio = seconds(partial(verify, certificate)) / seconds(partial(check_instance, instance))
        print(f"verify, {size}×{size}: {ratio:.2f}× the check", flush=True)


def largest() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for side, matrix in zip(("leader", "follower"), uniform(1000, 0), strict=True):
            np.savetxt(folder / f"{side}.csv", matrix, "%.17g", ",")
        game, certificate = folder / "game.yaml", folder / "game.json"
        game.write_text(
            "leader_payoffs: leader.csv\nfollower_payoffs: follower.csv\n"
            "horizon: 1e6\nucb: {c: sqrt(2)}\n"
        )
        for job in (("check", game, "-o", certificate), ("verify", certificate)):
            took, megabytes = process("-m", "certify", *job)
            print(f"{job[0]}, 1000×1000: {took:.0f} s in {megabytes} MB", flush=True)


def main() -> None:
    toy()
    sweep()
    largest()  # while this process is small: a child's peak memory starts from its parent's
    growth()
    verifying()
