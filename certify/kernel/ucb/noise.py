"""The event on which every noisy claim rests, and what follows from it for a mean and an index.

On it, for each action and each N ≤ T, the noise in that action's first N rewards sums to at
most R(N)·√N in size. R(N) is the smaller of two radii: the paper's, which fails with a chance of
δ/2, and one that grows with N, which fails with a chance of δ·π²/24. The sum is below δ.
"""

from fractions import Fraction

from certify.formulas.noise import (
    effective_c,
    mean_error,
    noise_over_bonus,
    noisy_width,
    radius,
    radius_share,
    shortfall,
)
from certify.kernel.interval import REAL, Interval
from certify.kernel.ucb.settings import ucb_of
from certify.model.instance import Instance


def noise_radius(instance: Instance, plays: int) -> Interval:
    """R(N), for N = `plays`."""
    noise = instance.noise
    if noise is None or not instance.is_noisy or plays == 0:
        return REAL.enclose(0)
    share = radius_share(instance.rounds, plays, REAL)
    result: Interval = radius(noise.sigma, instance.game.n, noise.delta, share, REAL)
    return result


def noise_in_mean(instance: Instance, plays: int, count: int) -> Interval:
    """The most that the noise of up to `plays` rewards moves a mean of at least `count` samples."""
    error: Interval = mean_error(noise_radius(instance, plays), plays, count, REAL)
    return error


def noise_error(instance: Instance, past: int, fewest: int, most: int) -> Interval:
    """The most that noise moves the mean of `past` known samples and fewest..most new ones."""
    if not instance.is_noisy:
        return REAL.enclose(0)
    bounds = [noise_in_mean(instance, most, past + fewest)]
    if fewest > 0:  # R(N)/√N falls as N grows, and known samples only help
        bounds.append(noise_in_mean(instance, fewest, fewest))
    return min(bounds, key=lambda bound: bound.high)


def noisy_index_bounds(
    instance: Instance, first_clock: int, last_clock: int
) -> tuple[Fraction, Fraction, list[Fraction]]:
    """The c_squared, the width and each action's shortfall of index_bounds.py."""
    least_c_squared, most_c_squared = ucb_of(instance).c_squared
    largest_radius = noise_radius(instance, instance.rounds)
    width = noisy_width(most_c_squared, last_clock, largest_radius, REAL).upper
    # R(N)²/ln N falls as N grows, so noise takes most of c in the first constrained round.
    c = effective_c(least_c_squared, noise_radius(instance, first_clock), first_clock, REAL).lower
    if c >= 0:
        return c * c, width, [Fraction(0)] * instance.game.n
    short = max(noise_over_bonus(least_c_squared, first_clock, largest_radius, REAL).upper, 0)
    return Fraction(0), width, [shortfall(short, past, REAL).upper for past in instance.past.counts]
