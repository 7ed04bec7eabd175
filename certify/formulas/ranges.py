"""Payoffs that are only known to lie in ranges, each between a low and a high end."""

from certify.formulas.attack import lagrangian
from certify.formulas.numbers import Functions, Number


def widest_lead(weight: Number, own_high: Number, rivals_low: Number) -> Number:
    """The most that Σ_k λ_k·(U_F(x, j) − U_F(x, k)) can be in any game of the box.

    `weight` is Σ_k λ_k, and `rivals_low` is Σ_k λ_k·U_F(x, k) at the low ends. If this is below 0,
    j is a best response to x in none of the games.
    """
    return weight * own_high - rivals_low


def face_row(payoff: Number, lead: Number, price: Number, surplus: Number) -> Number:
    """A row's payoff, plus its widest lead, plus the leader's priced surplus over V's low end."""
    return lagrangian(payoff + lead, price, surplus)


def sure_gap(own_high: Number, rival_low: Number, real: Functions) -> Number:
    """The least γ_F in any game, of an exploit that pays the leader more than V."""
    return real.max(-widest_lead(1, own_high, rival_low), 0)
