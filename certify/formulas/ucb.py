"""The follower's statistics."""

from certify.formulas.numbers import Functions, Number


def mean_after(count: Number, mean: Number, plays: Number, reward: Number) -> Number:
    """Lemma 4.1: the mean of `count` old samples and `plays` new ones that each pay `reward`."""
    return (count * mean + plays * reward) / (count + plays)


def bonus(c_squared: Number, clock: Number, count: Number, real: Functions) -> Number:
    """c·√(ln t / N)."""
    return real.sqrt(c_squared * real.ln(clock) / count)


def index(mean: Number, c_squared: Number, clock: Number, count: Number, real: Functions) -> Number:
    """I* and J_j of Section 5."""
    return mean + bonus(c_squared, clock, count, real)
