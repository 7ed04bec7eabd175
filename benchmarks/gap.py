"""How close the floor and the ceiling come: with exact rewards beside simpler formulas, and with
real ones beside simulated leaders."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import log, sqrt
from statistics import mean, median

import numpy as np
from scipy.optimize import brentq, minimize_scalar

from benchmarks._games import COINS, Payoffs, against_ucb, uniform
from certify.followers.choice import Choice
from certify.jobs.check import check_instance
from certify.kernel.values import Certificate
from certify.lab.simulate import Arena
from certify.model.instance import History, Instance

GAMES = 100
SETTINGS = [(4, 20_000), (2, 10**6)]  # c² and T, for exact rewards
ROUNDS, RUNS = 100_000, 3


def plain_floor(payoffs: Payoffs, width_squared: float, rounds: int) -> float:
    """One target, paid by a mixture of two rows; every rival is paid its least."""
    leader, follower = payoffs
    least, slack = follower.min(axis=0), sqrt(width_squared / rounds)
    starved = leader[follower.argmin(axis=0), np.arange(len(least))]
    share = np.linspace(0, 1, 201)[:, None, None]
    best = rounds * leader.min()
    for target in range(len(least)):
        rivals = np.arange(len(least)) != target
        rho, earned = (
            (share * u[:, None] + (1 - share) * u).reshape(-1, 1)
            for u in (follower[:, target], leader[:, target])
        )
        room = rho + slack - least[rivals]
        caps = np.floor(width_squared / room**2) + 1
        totals = rounds * earned[:, 0] - (caps * np.maximum(earned - starved[rivals], 0)).sum(1)
        best = max(best, totals[(room > 0).all(axis=1)].max(initial=best))
    return float(best)


def plain_ceiling(payoffs: Payoffs, width_squared: float, rounds: int) -> float:
    """The last-play bound alone, at one level and with no cells."""
    leader, follower = payoffs
    least, actions = follower.min(axis=0), leader.shape[1]
    theta = np.array([np.delete(least, j).max() for j in range(actions)])
    weights = np.append(0, np.geomspace(1e-4, 1e3, 1500))[:, None]
    above = follower - theta - sqrt(width_squared / rounds)
    w = (leader + weights[..., None] * above).max(axis=1)

    def total(rate: float) -> float:
        terms = np.where(
            rate > w, weights**2 * width_squared / (4 * np.abs(rate - w) + 1e-99), 1e30
        )
        return float(leader.max(axis=0).sum() + (rounds - actions) * rate + terms.min(axis=0).sum())

    ends = w.min(axis=0).max(), leader.max() + 1e-9
    found = minimize_scalar(total, bounds=(min(ends), max(ends)), options={"xatol": 1e-9})
    return float(min(found.fun, rounds * leader.max()))


def exact_rewards() -> None:
    print(f"(ceiling − floor)/T on {GAMES} uniform 10×10 games, seeds 0 to {GAMES - 1}")
    for c_squared, rounds in SETTINGS:
        ours, plain = [], []
        for payoffs in (uniform(10, seed) for seed in range(GAMES)):
            bounds = check_instance(against_ucb(payoffs, c_squared, rounds)).certificate.bounds
            assert bounds is not None
            ours.append(float(bounds.ceiling - bounds.floor) / rounds)
            setting = payoffs, c_squared * log(rounds), rounds
            plain.append((plain_ceiling(*setting) - plain_floor(*setting)) / rounds)
        print(
            f"c² = {c_squared}, T = {rounds:,}: median {median(ours):.2g}, "
            f"worst {max(ours):.2g}; plain formulas: median {median(plain):.2g}"
        )


def with_coins(c_squared: Fraction, payoffs: Payoffs) -> Instance:
    return replace(against_ucb(payoffs, c_squared, ROUNDS), noise=COINS)


def with_rare_coins(payoffs: Payoffs) -> Instance:
    return with_coins(Fraction(2), (payoffs[0], (0.01 + 0.09 * payoffs[1]).round(6)))


def after_a_history(payoffs: Payoffs) -> Instance:
    """As many earlier rounds again, against every row alike. They leave the indices level."""
    means = payoffs[1].mean(axis=0).round(4)

    def counts(level: float) -> np.ndarray:
        return np.asarray(2 * log(ROUNDS) / (level - means) ** 2)

    level = brentq(lambda level: counts(level).sum() - ROUNDS, means.max() + 1e-9, 2)
    past = History(tuple(int(n) + 1 for n in counts(level)), tuple(Fraction(str(m)) for m in means))
    return replace(against_ucb(payoffs, 2, ROUNDS), history=past)


REAL_REWARDS: dict[str, Callable[[Payoffs], Instance]] = {
    "0/1, c = √2": partial(with_coins, Fraction(2)),
    "0/1, c = 1": partial(with_coins, Fraction(1)),
    "0/1, c = 0.5": partial(with_coins, Fraction(1, 4)),
    "0/1 at rates of 1 to 10%, c = √2": with_rare_coins,
    "exact, after a long history, c = √2": after_a_history,
}


def best_simulated(certificate: Certificate) -> Fraction:
    arena, follower = Arena(certificate, False, 0), Choice.of(certificate.instance.learner)
    leaders = ["steer", "myopic", "reactive", "sse"] + ["revert"] * bool(certificate.attack)
    pairings = (arena.pair(leader, follower) for leader in leaders)
    return max(mean(pairing.play(seed).total for seed in range(RUNS)) for pairing in pairings)


def real_rewards() -> None:
    print(f"Medians per round on {GAMES} uniform 5×5 games, T = {ROUNDS:,}")
    for name, instance_of in REAL_REWARDS.items():
        gaps, above_floor, still_open = [], [], 0
        for seed in range(GAMES):
            certificate = check_instance(instance_of(uniform(5, seed))).certificate
            bounds = certificate.bounds
            assert bounds is not None
            gaps.append(float(bounds.ceiling - bounds.floor) / ROUNDS)
            above_floor.append(float(best_simulated(certificate) - bounds.floor) / ROUNDS)
            still_open += bounds.verdict == "open"
        print(
            f"{name}: {still_open / GAMES:.0%} open; ceiling − floor {median(gaps):.2g}, worst "
            f"{max(gaps):.2g}; best simulated leader − floor {median(above_floor):.2g}",
            flush=True,
        )


def main() -> None:
    exact_rewards()
    real_rewards()
