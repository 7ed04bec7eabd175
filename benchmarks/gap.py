"""How close the floor and the ceiling come, beside the plain formulas of docs/bounds.md."""

from math import log, sqrt
from statistics import median

import numpy as np
from scipy.optimize import minimize_scalar

from benchmarks._games import Payoffs, against_ucb, uniform
from certify.jobs.check import check_instance

GAMES = 100
SETTINGS = [(4, 20_000, 0.008), (2, 10**6, 0.00025)]  # c², T and the target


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


def main() -> None:
    print(f"(ceiling − floor)/T on {GAMES} uniform 10×10 games, seeds 0 to {GAMES - 1}")
    for c_squared, rounds, target in SETTINGS:
        ours, plain = [], []
        for payoffs in (uniform(10, seed) for seed in range(GAMES)):
            bounds = check_instance(against_ucb(payoffs, c_squared, rounds)).certificate.bounds
            assert bounds is not None
            ours.append(float(bounds.ceiling - bounds.floor) / rounds)
            setting = payoffs, c_squared * log(rounds), rounds
            plain.append((plain_ceiling(*setting) - plain_floor(*setting)) / rounds)
        print(
            f"c² = {c_squared}, T = {rounds:,}: median {median(ours):.2g} (target {target}), "
            f"worst {max(ours):.2g}; plain formulas: median {median(plain):.2g}"
        )
