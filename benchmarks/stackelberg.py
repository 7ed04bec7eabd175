"""Exact V with its checked certificate, against OpenSpiel's float `stackelberg_lp`."""

import warnings
from contextlib import suppress
from fractions import Fraction
from functools import partial

import numpy as np
import pyspiel
from open_spiel.python.algorithms.stackelberg_lp import solve_stackelberg

from benchmarks._games import Payoffs, against_ucb, degenerate, seconds, uniform, zero_sum
from certify.jobs.check import check_instance, solve_sse
from certify.model.game import Game, Matrix
from certify.model.instance import Instance
from tests.reference import stackelberg_value

SEEDS = range(2)
NEAR_TIES = 1_000


def peer_value(payoffs: Payoffs) -> float:
    with warnings.catch_warnings(action="ignore"):
        return float(solve_stackelberg(pyspiel.create_matrix_game(*payoffs))[2])


def our_value(payoffs: Payoffs) -> Fraction:
    """From the same float arrays as the peer: turning them into exact numbers is timed too."""
    sse = solve_sse(against_ucb(payoffs)).certificate.sse
    assert sse is not None
    return sse.value


def whole_check(payoffs: Payoffs) -> None:
    check_instance(against_ucb(payoffs))


def race(name: str, games: list[Payoffs], with_check: bool = False) -> None:
    peer = sum(seconds(partial(peer_value, game)) for game in games) / len(games)
    jobs = {"V": our_value} | ({"whole check": whole_check} if with_check else {})
    for label, job in jobs.items():
        ours = sum(seconds(partial(job, game)) for game in games) / len(games)
        print(
            f"{name}, {label}: {ours:.3f} s; the peer's V {peer:.2f} s; {peer / ours:.1f}× faster",
            flush=True,
        )


def near_ties() -> None:
    """The truth is by vertex enumeration. The peer is wrong if it fails, or is off by 10⁻⁶."""
    random, ours, peers = np.random.default_rng(0), 0, 0
    for _ in range(NEAR_TIES):
        size, apart = int(random.integers(2, 5)), Fraction(1, 10 ** int(random.integers(8, 31)))
        coarse, fine = random.integers(0, 3, (2, 2, size, size)).astype(object)
        payoffs = coarse + fine * apart
        true = stackelberg_value(*payoffs.tolist())
        sse = solve_sse(Instance(Game(*map(Matrix.from_rows, payoffs.tolist())))).certificate.sse
        ours += sse is None or sse.value != true
        peers += 1
        with suppress(Exception):
            peers -= abs(peer_value(tuple(payoffs.astype(float))) - true) < 1e-6
    print(f"wrong of {NEAR_TIES:,} near-tied games: ours {ours}, the peer's {peers}")


def main() -> None:
    for job in (peer_value, our_value, whole_check):  # imports are not timed
        job(uniform(30, 0))
    race("uniform 100×100", [uniform(100, seed) for seed in SEEDS], with_check=True)
    race("uniform 200×200", [uniform(200, 0)])
    race("zero-sum 100×100", [zero_sum(100, seed) for seed in SEEDS])
    race("0/1/2 100×100", [degenerate(100, seed) for seed in SEEDS])
    near_ties()
