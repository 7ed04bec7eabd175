"""One episode in numba: the learners' rules, and the sellers who watch the learner's state.

They share a file because numba's cache does not notice a change in a function of another file.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Function = TypeVar("Function", bound=Callable[..., Any])

# What a learner scores a report by, and what it holds against the arm afterwards.
KNOWN_THETA, SHARED_ESTIMATE, OWN_ESTIMATE = range(3)
# What a seller does to the report that it was given.
AS_GIVEN, MYOPIC, UNDER_TRIGGER = range(3)


def _compiled(function: Function) -> Function:
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


@_compiled
def _lower_index(theta: Floats, inverse: Floats, rho: float, x: Floats) -> float:
    """L, which is v where ρ = 0."""
    mean = spread = 0.0
    for j in range(len(x)):
        mean += theta[j] * x[j]
        for k in range(len(x)):
            spread += x[j] * inverse[j, k] * x[k]
    return mean - rho * math.sqrt(max(spread, 0.0))


@_compiled
def best_report(theta: Floats, inverse: Floats, rho: float, norm: float, x: Floats) -> None:
    """Writes to x the report of this norm with the largest ⟨θ̂, x⟩ + ρ√(xᵀV⁻¹x).

    It points to the farthest point of the confidence ellipsoid. Along the ellipsoid's axes, of
    squared lengths a, that point is θ̂·m/(m − a), for the m > max a that puts it on the surface.
    """
    d = len(x)
    values, axes = np.linalg.eigh(inverse)
    centre = np.zeros(d)
    for j in range(d):
        values[j] = rho * rho * max(values[j], 0.0)
        for k in range(d):
            centre[j] += axes[k, j] * theta[k]
    if abs(centre[-1]) < 1e-12:  # both ends of the longest axis are as good: lean to one
        centre[-1] = 1e-12
    low, high = 1e-60, 1e60  # m − max a
    for _ in range(48):
        middle, reach = math.sqrt(low * high), 0.0
        for j in range(d):
            reach += values[j] * (centre[j] / (values[-1] - values[j] + middle)) ** 2
        low, high = (middle, high) if reach > 1 else (low, middle)
    length = 0.0
    for j in range(d):
        centre[j] /= values[-1] - values[j] + high
        length += centre[j] ** 2
    for k in range(d):
        x[k] = 0.0
        for j in range(d):
            x[k] += axes[k, j] * centre[j] * norm / math.sqrt(length)


@_compiled
def _inflate_within(
    theta: Floats, inverse: Floats, rho: float, lie: Floats, most_claim: float, x: Floats
) -> None:
    """Adds to x as much of `lie` as keeps the learner's claim at or below `most_claim`."""
    trial = np.empty(len(x))
    fits, fails, part = 0.0, 1.0, 1.0
    while fails - fits > 1e-6:
        for j in range(len(x)):
            trial[j] = x[j] + part * lie[j]
        if _lower_index(theta, inverse, rho, trial) <= most_claim:
            fits = part
        else:
            fails = part
        part = (fits + fails) / 2
    for j in range(len(x)):
        x[j] += fits * lie[j]


@_compiled
def play_episode(
    reports: Floats,  # round × arm × feature; watching sellers overwrite their rows
    means: Floats,  # round × arm
    noise: Floats,  # per round: added to the mean, or a uniform draw for 0/1 rewards
    bernoulli: bool,
    draws: Floats,  # per round, uniform: breaks ties and picks uniform pulls
    scoring: int,
    theta: Floats,
    radii: Floats,  # ρ by number of pulls
    allowances: Floats,  # by number of pulls: the excess beyond which an arm is removed
    forgets: bool,  # whether the trigger looks at the last pull alone
    first_scored: int,  # rounds outside first_scored..last_scored, from 0, are uniform
    last_scored: int,
    random_ties: bool,
    watching: Integers,  # per arm: AS_GIVEN, MYOPIC or UNDER_TRIGGER
    lies: Floats,  # per arm: the most that UNDER_TRIGGER adds
    shares: Floats,  # per arm: the part of the allowance that UNDER_TRIGGER spends
    norm: float,  # of MYOPIC's reports
) -> tuple[Integers, Floats, Integers]:
    """The arm pulled in each round (−1: none), its reward, and each arm's removal round (or 0)."""
    horizon, arms, d = reports.shape
    pulled, rewards = np.full(horizon, -1), np.zeros(horizon)
    removed, pulls, seen = np.full(arms, 0), np.full(arms, 0), np.full(arms, 0)
    tied, answered = np.full(arms, 0), np.full(arms, -1)
    excess, claims, direction = np.zeros(arms), np.zeros(arms), np.zeros(d)
    estimates, answers, inverses = np.zeros((arms, d)), np.zeros((arms, d)), np.zeros((arms, d, d))
    anyone_watches = False
    for arm in range(arms):
        anyone_watches |= watching[arm] != AS_GIVEN
        for j in range(d):
            inverses[arm, j, j] = 1.0
            estimates[arm, j] = theta[j] if scoring == KNOWN_THETA else 0.0

    for t in range(horizon):
        for arm in range(arms if anyone_watches else 0):
            e = arm if scoring == OWN_ESTIMATE else 0
            rho = radii[seen[e]]
            if watching[arm] == MYOPIC:
                if answered[e] != seen[e]:
                    answered[e] = seen[e]
                    best_report(estimates[e], inverses[e], rho, norm, answers[e])
                for j in range(d):
                    reports[t, arm, j] = answers[e, j]
            elif watching[arm] == UNDER_TRIGGER and not removed[arm]:
                room = allowances[pulls[arm] + 1]
                room = (room * shares[arm] if room < np.inf else room) - excess[arm] + means[t, arm]
                _inflate_within(estimates[e], inverses[e], rho, lies[arm], room, reports[t, arm])

        scored = first_scored <= t <= last_scored
        best, count = -np.inf, 0
        for arm in range(arms):
            if removed[arm]:
                continue
            # Written out, since a call with array views would cost more than the sums do.
            e = arm if scoring == OWN_ESTIMATE else 0
            mean = spread = 0.0
            for j in range(d):
                mean += estimates[e, j] * reports[t, arm, j]
                if scoring != KNOWN_THETA:
                    row = 0.5 * inverses[e, j, j] * reports[t, arm, j]
                    for k in range(j):
                        row += inverses[e, j, k] * reports[t, arm, k]
                    spread += 2 * row * reports[t, arm, j]
            width = radii[seen[e]] * math.sqrt(max(spread, 0.0))
            claims[arm] = mean - width
            score = mean + width if scored else 0.0
            if score > best:
                best, count = score, 0
            if score == best:
                tied[count] = arm
                count += 1
        if not count:
            continue

        arm = tied[int(draws[t] * count) if random_ties or not scored else 0]
        reward = (
            (1.0 if noise[t] < means[t, arm] else 0.0) if bernoulli else means[t, arm] + noise[t]
        )
        pulled[t], rewards[t] = arm, reward
        pulls[arm] += 1
        excess[arm] += claims[arm] - reward
        if excess[arm] > allowances[pulls[arm]] and t <= last_scored:
            removed[arm] = t + 1
        if forgets:
            excess[arm] = 0.0

        if scoring != KNOWN_THETA:  # Sherman–Morrison
            e = arm if scoring == OWN_ESTIMATE else 0
            seen[e] += 1
            surprise, scale = reward, 1.0
            for j in range(d):
                row = 0.0
                for k in range(d):
                    row += inverses[e, j, k] * reports[t, arm, k]
                direction[j] = row
                scale += row * reports[t, arm, j]
                surprise -= estimates[e, j] * reports[t, arm, j]
            scale = 1 / scale
            for j in range(d):
                estimates[e, j] += direction[j] * scale * surprise
                for k in range(d):
                    inverses[e, j, k] -= direction[j] * direction[k] * scale
    return pulled, rewards, removed
