"""The follower's statistics."""

from certify.formulas.numbers import Functions, Number

Standing = tuple[Number, Number, Number]  # what fixes an index: a mean, a clock and a count


def mean_after(count: Number, mean: Number, plays: Number, reward: Number) -> Number:
    """Lemma 4.1: the mean of `count` old samples and `plays` new ones that each pay `reward`."""
    return (count * mean + plays * reward) / (count + plays)


def bonus(c_squared: Number, clock: Number, count: Number, real: Functions) -> Number:
    """c·√(ln t / N)."""
    return real.sqrt(c_squared * real.ln(clock) / count)


def index(mean: Number, c_squared: Number, clock: Number, count: Number, real: Functions) -> Number:
    """I* and J_j of Section 5."""
    return mean + bonus(c_squared, clock, count, real)


def index_excess(
    mean: Number, level: Number, c_squared: Number, clock: Number, count: Number, real: Functions
) -> Number:
    """How far an index is above a level. The exact parts are subtracted before any rounding."""
    return index(mean - level, c_squared, clock, count, real)


def index_lead(own: Standing, other: Standing, c_squared: Number, real: Functions) -> Number:
    """How far one index is above another."""
    (mean, clock, count), (other_mean, other_clock, other_count) = own, other
    ahead = index_excess(mean, other_mean, c_squared, clock, count, real)
    return ahead - bonus(c_squared, other_clock, other_count, real)


def worst_of_streak(start: Standing, rounds: Number, reward: Number, real: Functions) -> Standing:
    """A standing whose lead over each rival is at most the true one in each of `rounds` plays.

    The mean moves one way only, the action's own bonus falls, and its rivals' bonuses rise.
    """
    (mean, clock, count), more = start, rounds - 1
    return real.min(mean, mean_after(count, mean, more, reward)), clock + more, count + more
