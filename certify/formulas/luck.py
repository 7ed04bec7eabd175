"""How far noisy rewards can stray from their means, and what that leaves of UCB's index.

After N plays of an action, S is the sum of its rewards and M the sum of their means. A *line*
(κ, γ, η) bounds S by κ·M + γ·N + η, from above or from below.
"""

from certify.formulas.numbers import Functions, Number

Coefficients = tuple[Number, Number, Number]
Pairs = list[tuple[Number, Number]]


def wealth_limit(actions: Number, chance: Number, real: Functions) -> Number:
    """The log of a wealth that one bet reaches, upwards or downwards on any action, with at most
    this chance."""
    return real.ln(2 * actions / chance)


def coin_line(odds: Number, mean: Number, limit: Number, real: Functions) -> Coefficients:
    """The line of a bet on 0/1 rewards that multiplies its wealth by `odds` at each 1.

    Odds above 1 bound S from above, and odds below 1 from below. It is tightest at `mean`.
    """
    growth = 1 + mean * (odds - 1)
    slope, stake = (odds - 1) / growth, real.ln(odds)
    return slope / stake, (real.ln(growth) - mean * slope) / stake, limit / stake


def gaussian_line(stake: Number, sigma: Number, limit: Number) -> Coefficients:
    """The line of a bet on sub-Gaussian noise: from above for a positive stake, else from below."""
    return 1, stake * sigma * sigma / 2, limit / stake


def line_total(line: Coefficients, mean: Number, plays: Number) -> Number:
    """The line's bound on S, after plays whose means average `mean`."""
    per_mean, per_play, constant = line
    return (per_mean * mean + per_play) * plays + constant


def index_surplus(
    total: Number, count: Number, level: Number, width: Number, root: Number
) -> Number:
    """(index − level)·count, for `count` samples that sum to `total`. `root` is √count."""
    return total + width * root - level * count


def root_at_most(count: Number, guess: Number) -> Number:
    """A bound on √count that is linear in the count, and exact where √count is `guess` > 0."""
    return (count / guess + guess) / 2


def priced_row(payoff: Number, reward: Number, weight: Number, line: Coefficients) -> Number:
    """A row's payoff, plus `weight` times what its reward adds to the line."""
    return payoff + weight * line_total(line, reward, 1) - weight * line[2]


def priced_surplus(
    plays: Number, best_row: Number, rate: Number, weight: Number, unearned_surplus: Number
) -> Number:
    """The most that the plays before an action's last one earn above `rate`.

    `unearned_surplus` is the index's surplus at that last play without the line's part in N and M.
    """
    return plays * (best_row - rate) + weight * unearned_surplus


def starving_surplus(rate: Number, rows: Pairs, real: Functions) -> Number:
    """The most that an action earns above `rate`, where each (plays, payoff) of `rows` says
    that its index is still too high after so many plays of that row alone."""
    return real.max(*(plays * (payoff - rate) for plays, payoff in rows))


def warm_up_loss(free_plays: Number, rate: Number, below: Pairs, real: Functions) -> Number:
    """What a warm-up can cost beyond the caps. `below` has each poor action's cap and payoff."""
    return real.max(0, *((free_plays - cap) * (rate - payoff) for cap, payoff in below))


def mean_shift(line: Coefficients, mean: Number, plays: Number, past: Number) -> Number:
    """The line's bound on how far noise moves the mean of `past` known samples and new ones."""
    return (line_total(line, mean, plays) - mean * plays) / (past + plays)
