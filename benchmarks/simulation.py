"""The simulator's speed against river and MABWiser, its memory, and the time of its commands."""

import os
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import certify
from certify.followers.keys import chosen
from certify.followers.table import KINDS
from certify.games.pure import pure
from certify.kernel.ucb.settings import Ucb
from certify.lab import plan
from certify.lab.match import Match
from certify.lab.pairing import Pairing
from certify.model.game import Game, Matrix
from certify.model.instance import Instance
from certify.model.noise import Noise

RIVER_ROUNDS, TWIN_ROUNDS = 100_000, 10_000
BROKER = "instances/broker.yaml"
SEARCHES = {
    "ucb": (BROKER, {"kind": "ucb", "c": "sqrt(2)"}),
    "epsilon-greedy 0.1": (BROKER, "epsilon-greedy"),
    "softmax 0.05": (BROKER, {"kind": "softmax", "tau": "0.05"}),
    "beta-thompson": (BROKER, "beta-thompson"),
    "exp3 0.01, lure.yaml": ("instances/lure.yaml", {"kind": "exp3", "gamma": "0.01"}),
}
REPEATS = 3


def _match(actions: int, rounds: int, *, tied: bool = False) -> Match:
    source = Random(actions)
    row = [Fraction(500 if tied else source.randrange(1000), 1000) for _ in range(actions)]
    payoffs = Matrix.from_rows([row])
    river = Ucb((Fraction(2), Fraction(2)), "pulls", "river")
    instance = Instance(Game(payoffs, payoffs), horizon=rounds, follower=river)
    return Match(instance, plan.commit(pure(0, 1), 0))


def _pairing(match: Match, kind: str) -> Pairing:
    return Pairing(match, chosen(match.instance.follower, kind, {}))


def _our_rate(match: Match, kind: str = "ucb") -> float:
    player, start = _pairing(match, kind), time.process_time()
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


def _twins() -> list[tuple[str, Any]]:
    from mabwiser.mab import MAB, LearningPolicy
    from river import bandit, proba

    arms = [0, 1, 2, 3]
    return [
        ("ucb", bandit.UCB(delta=1, seed=0)),
        ("ucb", MAB(arms, LearningPolicy.UCB1(1))),
        ("epsilon-greedy", bandit.EpsilonGreedy(0.1, seed=0)),
        ("epsilon-greedy", MAB(arms, LearningPolicy.EpsilonGreedy(0.1))),
        ("exp3", bandit.Exp3(0.01, seed=0)),
        ("beta-thompson", bandit.ThompsonSampling(proba.Beta(), seed=0)),
        ("beta-thompson", MAB(arms, LearningPolicy.ThompsonSampling())),
        ("softmax", MAB(arms, LearningPolicy.Softmax(1))),
    ]


def _twin_rate(policy: Any, match: Match) -> float:
    """The library alone, on 0/1 rewards."""
    rates, random = [float(rate) for rate in match.follower_payoffs[0]], Random(0)
    arms, is_river = list(range(len(rates))), hasattr(policy, "pull")
    if not is_river:
        policy.fit(arms, [1] * len(arms))
    start = time.process_time()
    for _ in range(TWIN_ROUNDS):
        arm = policy.pull(arms) if is_river else policy.predict()
        reward = int(random.random() < rates[arm])
        policy.update(arm, reward) if is_river else policy.partial_fit([arm], [reward])
    return TWIN_ROUNDS / (time.process_time() - start)


def _allocated(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _against_twins() -> None:
    print("Each learner beside its twin: rounds per CPU second, with 4 actions and 0/1 rewards;")
    print("and the most that a run allocates, in 10^4 and 10^7 rounds")
    exact, noise = _match(4, 10), Noise(Fraction(1, 2), bernoulli=True)
    short, timed, long = (
        Match(replace(exact.instance, horizon=rounds, noise=noise), exact.plan)
        for rounds in (10**4, 2 * 10**6, 10**7)
    )
    for kind, twin in _twins():
        _our_rate(short, kind)  # compiles
        ours = max(_our_rate(timed, kind) for _ in range(REPEATS))
        theirs = max(_twin_rate(twin, timed) for _ in range(REPEATS))
        few, many = (_allocated(_pairing(match, kind).play) / 1000 for match in (short, long))
        library = type(twin).__module__.partition(".")[0]
        print(
            f"  {kind:16}{ours:12,.0f}  {library:9}{theirs:8,.0f}  {ours / theirs:4.0f} times"
            f"  {few:3.0f} kB {many:3.0f} kB"
        )


def _searches() -> None:
    print("`--leader searched`: mean gain per round, its 95% bound, CPU and clock seconds")
    for name, (game, follower) in SEARCHES.items():
        cpu, clock = time.process_time(), time.perf_counter()
        found = certify.simulate(game, "searched", follower).data
        print(
            f"  {name:22}{found['means']['gain']['mean']:8.4f}{found['gain_at_least']:8.4f}"
            f"{time.process_time() - cpu:6.1f}{time.perf_counter() - clock:6.1f}"
        )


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
    print(f"UCB, rounds per CPU second, best of {REPEATS}")
    for actions in (2, 10):
        for tied in (False, True):
            match = _match(actions, 10**7, tied=tied)
            ours = max(_our_rate(match) for _ in range(REPEATS))
            theirs = max(_river_rate(match) for _ in range(REPEATS))
            name = f"{actions} actions" + (", all tied" if tied else "")
            print(f"  {name:22}{ours:12,.0f}  river {theirs:8,.0f}  {ours / theirs:4.0f} times")
    _against_twins()
    _searches()
    print("Each follower, million rounds per CPU second, with 2 and 10 actions")
    for kind in KINDS:
        _our_rate(_match(2, 10), kind)  # compiles
        few, many = (_our_rate(_match(actions, 10**6), kind) / 1e6 for actions in (2, 10))
        print(f"  {kind:22}{few:6.1f}{many:6.1f}")
    print("Peak memory of `certify simulate`")
    for power in (6, 9):
        print(f"  10^{power} rounds {_peak_megabytes(10**power):6.0f} MB")
    print("`certify reproduce table1`")
    with TemporaryDirectory() as cache:
        for name in ("first run", "later runs"):
            print(f"  {name:12}{_table1_seconds(cache):6.1f} s")


if __name__ == "__main__":
    from certify.cli import app

    app(sys.argv[1:], standalone_mode=False)
    # Linux's own mark, in KiB: getrusage would include the peak of the parent.
    print(int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6)
