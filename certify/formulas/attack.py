"""Appendix D's accounts."""

from certify.formulas.numbers import Number


def lagrangian(payoff: Number, multiplier: Number, slack: Number) -> Number:
    """Weak duality: at least `payoff` wherever `slack` is not negative, and linear in a mixture."""
    return payoff + multiplier * slack


def margin(locked: Number, l_star: Number, value: Number, tau: Number, h_min: Number) -> Number:
    """Δ·(L* − V) − τ·(V − H_min)."""
    return locked * (l_star - value) - tau * (value - h_min)


def prefix_total(locked: Number, l_star: Number, tau: Number, h_min: Number) -> Number:
    """The least that the leader earns in rounds 1..τ + Δ."""
    return tau * h_min + locked * l_star


def tail_total(left: Number, at_escape: Number, after_escape: Number) -> Number:
    """The least that it earns in the `left` ≥ 1 rounds from the escape on."""
    return at_escape + (left - 1) * after_escape
