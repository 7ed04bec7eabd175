"""The simulator's speed against river's UCB, its memory in 10⁹ rounds, and Table 1's time."""

import os
import subprocess
import sys
import time
from fractions import Fraction
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from certify.followers.choice import Choice
from certify.followers.table import KINDS
from certify.kernel.ucb.settings import Ucb
from certify.lab import plan
from certify.lab.match import Match
from certify.lab.pairing import Pairing
from certify.model.game import Game, Matrix, pure
from certify.model.instance import Instance

RIVER_ROUNDS = 100_000
REPEATS = 3


def _match(actions: int, rounds: int, *, tied: bool = False) -> Match:
    source = Random(actions)
    row = [Fraction(500 if tied else source.randrange(1000), 1000) for _ in range(actions)]
    payoffs = Matrix.from_rows([row])
    river = Ucb((Fraction(2), Fraction(2)), "pulls", "river")
    instance = Instance(Game(payoffs, payoffs), horizon=rounds, follower=river)
    return Match(instance, plan.commit(pure(0, 1), 0))


def _our_rate(match: Match, kind: str = "ucb") -> float:
    player, start = Pairing(match, Choice(kind, (), match.instance.follower)), time.process_time()
    player.play()
    return match.instance.rounds / (time.process_time() - start)


def _river_rate(match: Match) -> float:
    """river alone, without the leader's bookkeeping that our own loop pays for."""
    from river.bandit import UCB

    rewards = [float(reward) for reward in match.follower_payoffs[0]]
    policy, arms, start = UCB(delta=1, seed=0), list(range(len(rewards))), time.process_time()
    for _ in range(RIVER_ROUNDS):
        arm = policy.pull(arms)
        policy.update(arm, rewards[arm])
    return RIVER_ROUNDS / (time.process_time() - start)


def _peak_megabytes(rounds: int) -> float:
    """Of the whole `certify simulate` command, in a process of its own."""
    arguments = "simulate", "instances/toy.yaml", "--horizon", str(rounds)
    command = sys.executable, "-m", "benchmarks.simulation", *arguments
    return float(subprocess.run(command, capture_output=True, check=True).stdout.split()[-1])


def _table1_seconds(cache: str) -> float:
    """By the clock, start-up included. numba compiles the loop if `cache` is still empty."""
    command = sys.executable, "-m", "certify", "reproduce", "table1"
    environment, start = os.environ | {"NUMBA_CACHE_DIR": cache}, time.perf_counter()
    subprocess.run(command, capture_output=True, check=True, env=environment)
    return time.perf_counter() - start


def main() -> None:
    _our_rate(_match(2, 10))  # compiles
    print(f"UCB, rounds per CPU second, best of {REPEATS} (target: 50 times river's)")
    for actions in (2, 10):
        for tied in (False, True):
            match = _match(actions, 10**7, tied=tied)
            ours = max(_our_rate(match) for _ in range(REPEATS))
            theirs = max(_river_rate(match) for _ in range(REPEATS))
            name = f"{actions} actions" + (", all tied" if tied else "")
            print(f"  {name:22}{ours:12,.0f}  river {theirs:8,.0f}  {ours / theirs:4.0f} times")
    print("Each follower, million rounds per CPU second, with 2 and 10 actions")
    for kind in KINDS:
        few, many = (_our_rate(_match(actions, 10**6), kind) / 1e6 for actions in (2, 10))
        print(f"  {kind:22}{few:6.1f}{many:6.1f}")
    print("Peak memory of `certify simulate` (target: 500 MB)")
    for power in (6, 9):
        print(f"  10^{power} rounds {_peak_megabytes(10**power):6.0f} MB")
    print("`certify reproduce table1` (target: 60 s)")
    with TemporaryDirectory() as cache:
        for name in ("first run", "later runs"):
            print(f"  {name:12}{_table1_seconds(cache):6.1f} s")


if __name__ == "__main__":
    from certify.cli import app

    app(sys.argv[1:], standalone_mode=False)
    # Linux's own mark, in KiB: getrusage would include the peak of the parent.
    print(int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6)
