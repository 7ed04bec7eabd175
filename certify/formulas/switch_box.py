"""The honeypot attack where the follower's counts are only known to lie in ranges.

τ is the honeypot's last round. Plays are counted from round 1, so they include the opening and
not the history. A range is a pair of the fewest plays and the most.
"""

from certify.formulas.numbers import Functions, Number
from certify.formulas.ucb import Standing, index_lead, mean_after

Range = tuple[Number, Number]


def lowest_standing(
    count: Number, mean: Number, reward: Number, plays: Range, clock: Number, real: Functions
) -> Standing:
    """A standing whose index is at most the true one, for any plays in the range."""
    return real.min(*(mean_after(count, mean, n, reward) for n in plays)), clock, count + plays[1]


def highest_standing(
    count: Number, mean: Number, reward: Number, plays: Range, clock: Number, real: Functions
) -> Standing:
    """A standing whose index is at least the true one, for any plays in the range."""
    return real.max(*(mean_after(count, mean, n, reward) for n in plays)), clock, count + plays[0]


def sure_lead(
    own: Standing, other: Standing, errors: Range, c_squared: Number, real: Functions
) -> Number:
    """The least lead of one index over another, if noise moves each mean by at most its error."""
    return index_lead(own, other, c_squared, real) - errors[0] - errors[1]


def cap_test_rounds(
    end: Number, rival_plays: Range, tau: Number, real: Functions
) -> tuple[Number, Number, Number]:
    """For honeypot rounds before which the target has at most `end` plays, and the rivals together
    `rival_plays`: the target's most plays, the first round that has them, and the last of all.
    """
    fewest, most = rival_plays
    end = real.min(end, tau - 1 - fewest)
    return end, end + fewest + 1, real.min(tau, end + most + 1)


def last_sure_play(rival_plays: Range, tau: Number) -> tuple[Number, Number]:
    """If the rivals' plays sum to at most rival_plays[1] by the switch, the target has one more
    play than the first number. With rival_plays[0] before it, it is in the second round or later.
    """
    before = tau - rival_plays[1] - 1
    return before, before + rival_plays[0] + 1


def baited_plays(rival_plays: Range, opening_plays: Number, tau: Number, real: Functions) -> Range:
    """The target's plays at the switch, from the range of the rivals' sum."""
    return real.max(opening_plays, tau - rival_plays[1]), tau - rival_plays[0]


def trapped_standing(
    start: Standing, rewards: Range, baited: Range, trapped: Range, real: Functions
) -> Standing:
    """The target's worst standing after `baited` plays that pay α and `trapped` ones that pay ρ.

    `start` has the mean and the count of its history, and the clock of the trap's first round.
    """
    (mean, clock, count), (alpha, rho) = start, rewards
    corners = (
        mean_after(count + k, mean_after(count, mean, k, alpha), q, rho)
        for k in baited
        for q in trapped
    )
    return real.min(*corners), clock + trapped[1], count + baited[1] + trapped[1]
