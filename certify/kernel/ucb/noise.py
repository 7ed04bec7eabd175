"""The event on which every noisy claim rests.

On it, for each action and each N ≤ T, the noise in that action's first N rewards sums to at
most R(N)·√N in size. R(N) is the smaller of two radii: the paper's, which fails with a chance of
δ/2, and one that grows with N, which fails with a chance of δ·π²/24. The sum is below δ.
"""

from certify.formulas.noise import mean_error, radius
from certify.kernel.interval import REAL, Interval
from certify.model.instance import Instance


def noise_radius(instance: Instance, plays: int) -> Interval:
    noise = instance.noise
    if noise is None or not instance.is_noisy or plays == 0:
        return REAL.enclose(0)
    share = min(instance.rounds, 2 * plays * plays)
    result: Interval = radius(noise.sigma, instance.game.n, noise.delta, share, REAL)
    return result


def noise_error(instance: Instance, past: int, fewest: int, most: int) -> Interval:
    """The most that noise moves the mean of `past` known samples and fewest..most new ones."""
    if not instance.is_noisy:
        return REAL.enclose(0)
    bounds: list[Interval] = [mean_error(noise_radius(instance, most), most, past + fewest, REAL)]
    if fewest > 0:  # R(N)/√N falls as N grows
        bounds.append(mean_error(noise_radius(instance, fewest), fewest, fewest, REAL))
    return min(bounds, key=lambda bound: bound.high)
