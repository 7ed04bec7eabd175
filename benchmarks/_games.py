"""Seeded random games, and the clock."""

import time
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from certify.kernel.ucb.settings import Ucb
from certify.model.game import Game, Matrix
from certify.model.instance import Instance
from certify.model.noise import Noise

Payoffs = tuple[Any, Any]
COINS = Noise(Fraction(1, 2), bernoulli=True)


def uniform(size: int, seed: int) -> Payoffs:
    random = np.random.default_rng(seed)
    return random.random((size, size)), random.random((size, size))


def zero_sum(size: int, seed: int) -> Payoffs:
    leader, _ = uniform(size, seed)
    return leader, -leader


def degenerate(size: int, seed: int) -> Payoffs:
    leader, follower = np.random.default_rng(seed).integers(0, 3, (2, size, size))
    return leader.astype(float), follower.astype(float)


def exact_game(payoffs: Payoffs) -> Game:
    """Each float as its shortest decimal, as a file would spell it."""
    leader, follower = (
        Matrix.from_rows([[Fraction(repr(value)) for value in row] for row in matrix.tolist()])
        for matrix in payoffs
    )
    return Game(leader, follower)


def against_ucb(payoffs: Payoffs, c_squared: Fraction | int = 4, horizon: int = 20_000) -> Instance:
    return Instance(exact_game(payoffs), horizon=horizon, follower=Ucb((Fraction(c_squared),) * 2))


def seconds(job: Callable[[], object], repeats: int = 1) -> float:
    """The shortest of some runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)
