"""Appendix B's radii."""

from certify.formulas.numbers import Functions, Number


def radius(sigma: Number, actions: Number, delta: Number, share: Number, real: Functions) -> Number:
    """R: the noise in N rewards sums to more than R·√N with a chance of δ/(2·actions·share).

    The paper's r_δ(N) is R/√N with share = T.
    """
    return sigma * real.sqrt(2 * real.ln(4 * actions * share / delta))


def mean_error(radius: Number, plays: Number, count: Number, real: Functions) -> Number:
    """How far noise in `plays` of an action's `count` samples can move their mean."""
    return radius * real.sqrt(plays) / count


def effective_c(c_squared: Number, radius: Number, clock: Number, real: Functions) -> Number:
    """The c of a noise-free follower whose bonus is what the noise leaves of this one's."""
    return real.sqrt(c_squared) - radius / real.sqrt(real.ln(clock))
