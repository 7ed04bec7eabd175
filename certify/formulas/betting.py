"""What a log's rewards, scaled to [0, 1], show about their means.

A bet h multiplies a stake by h^X at each reward X, and divides it by the most that this would
average if the mean were as claimed. Such a stake grows K-fold with a chance of at most 1/K.
"""

from certify.formulas.numbers import Functions, Number


def scaled_total(total: Number, pulls: Number, low: Number, high: Number) -> Number:
    """The sum of some rewards once the range from `low` to `high` is mapped onto [0, 1]."""
    return (total - pulls * low) / (high - low)


def fair_growth(mean: Number, bet: Number) -> Number:
    """The most that h^X can average if X has this mean."""
    return 1 + mean * (bet - 1)


def evidence(total: Number, pulls: Number, level: Number, bet: Number, real: Functions) -> Number:
    """G(v), the logarithm of what a bet has won against a mean of v.

    A bet above 1 gathers evidence that the mean is above the level, and one below 1 that it is
    below.
    """
    return total * real.ln(bet) - pulls * real.ln(fair_growth(level, bet))


def gap_evidence(gap: Number, earlier_pulls: Number, later_pulls: Number) -> Number:
    """Minus the logarithm of Hoeffding's bound on the chance of this gap between two averages."""
    return 2 * gap * gap * earlier_pulls * later_pulls / (earlier_pulls + later_pulls)


def chance_for_rank(delta: Number, rank: Number) -> Number:
    """The part of δ that goes to the rank-th arm to appear, however many arms follow it."""
    return delta / (rank * (rank + 1))


def regret_growth(reward: Number, boost: Number, stake: Number) -> Number:
    """1 + λZ, where Z estimates how much more a fixed arm would have paid in one round.

    The boost is 1/propensity in a round in which that arm was played, and otherwise 0.
    """
    return 1 + stake * reward * (boost - 1)


def regret_at_least(ln_growth: Number, stake: Number, chance: Number, real: Functions) -> Number:
    """A bound on the regret that fails with at most this chance, from Σ ln(1 + λZ)."""
    return (ln_growth + real.ln(chance)) / stake
