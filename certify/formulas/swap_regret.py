"""The bound that holds on every path, against every follower: total ≤ T·V + Σ_jk λ_jk·R_jk."""

from collections.abc import Iterable

from certify.formulas.numbers import Number


def swap_regret(plays: Iterable[tuple[Number, Number, Number]]) -> Number:
    """R_jk, from each mixture x that met action j: how often, U_F(x, j) and U_F(x, k)."""
    return sum(times * (instead - earned) for times, earned, instead in plays)


def pathwise_bound(rounds: Number, value: Number, pairs: Iterable[tuple[Number, Number]]) -> Number:
    """From the pairs (λ_jk, R_jk), where the λ are the multipliers that prove V."""
    return rounds * value + sum(multiplier * regret for multiplier, regret in pairs)
