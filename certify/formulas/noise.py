"""How far noise in the rewards can move a mean, and what that leaves of an index."""

from certify.formulas.attack import tail_total
from certify.formulas.numbers import Functions, Number
from certify.formulas.ucb import bonus


def radius_share(rounds: Number, plays: Number, real: Functions) -> Number:
    """The h of `radius` for N plays. Over N = 1..T, the 1/h sum to less than 2."""
    return real.min(rounds, 2 * plays * plays)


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


def noisy_width(c_squared: Number, last_clock: Number, radius: Number, real: Functions) -> Number:
    """An index is at most this over √N above its true mean."""
    return bonus(c_squared, last_clock, 1, real) + radius


def noise_over_bonus(
    c_squared: Number, first_clock: Number, radius: Number, real: Functions
) -> Number:
    """An index is at most this over √N below its true mean."""
    return radius - bonus(c_squared, first_clock, 1, real)


def shortfall(width: Number, past_count: Number, real: Functions) -> Number:
    """The most that width/√N can be, for a width ≥ 0 and an action that has a sample."""
    return width / real.sqrt(real.max(past_count, 1))


def unsure_tail_total(
    left: Number, at_escape: Number, after_escape: Number, l_star: Number, real: Functions
) -> Number:
    """`tail_total`, where the lock-in may last longer, so that some rounds earn L*."""
    return tail_total(left, at_escape, real.min(after_escape, l_star))
