"""Payoffs that are only known to lie in ranges, each between a low and a high end."""

from certify.formulas.numbers import Number


def widest_lead(weight: Number, own_high: Number, rivals_low: Number) -> Number:
    """The most that Σ_k λ_k·(U_F(x, j) − U_F(x, k)) can be in any game of the box.

    `weight` is Σ_k λ_k, and `rivals_low` is Σ_k λ_k·U_F(x, k) at the low ends. If this is below 0,
    j is a best response to x in none of the games.
    """
    return weight * own_high - rivals_low
