"""What noise costs a `check`, in CPU time and without imports."""

from dataclasses import replace
from fractions import Fraction
from time import process_time

from benchmarks._games import COINS, against_ucb, uniform
from certify.jobs.check import check_instance
from certify.model.instance import Instance
from certify.model.noise import Noise

GAMES = 10
NOISES = [None, COINS, Noise(Fraction(1, 10))]


def cpu_seconds(instance: Instance) -> float:
    start = process_time()
    check_instance(instance)
    return process_time() - start


def main() -> None:
    check_instance(replace(against_ucb(uniform(10, GAMES)), noise=COINS))
    print(f"Means of {GAMES} uniform 10×10 games, c = √2")
    for power in (5, 6, 12, 18):
        games = (against_ucb(uniform(10, seed), 2, 10**power) for seed in range(GAMES))
        times = [[cpu_seconds(replace(game, noise=noise)) for noise in NOISES] for game in games]
        exact, coins, normal = (sum(column) / GAMES for column in zip(*times, strict=True))
        print(
            f"T = 10^{power}: exact {exact:.2f} s; 0/1 {coins:.2f} s, {coins / exact:.1f}×; "
            f"σ = 0.1 {normal:.2f} s, {normal / exact:.1f}×",
            flush=True,
        )
