"""OptGTM's confidence radius where it grows with an arm's pulls, and V starts at λI."""

from certify.formulas.numbers import Functions, Number


def ln_volume(pulls: Number, features: Number, ridge: Number, real: Functions) -> Number:
    """d·ln(1 + n/λd), which bounds ln det(V/λ) if reports have norms of at most 1."""
    return features * real.ln(1 + pulls / (ridge * features))


def grown_radius(
    radius: Number, growth: Number, volume: Number, horizon: Number, real: Functions
) -> Number:
    """ρ = R + G·√(4 ln T + volume). Lemma E.1 has R = √λ·‖θ‖ and G = σ, for δ = 1/T²."""
    return radius + growth * real.sqrt(4 * real.ln(horizon) + volume)


def ln_gain_from_growth(
    growth: Number, sigma: Number, volume: Number, horizon: Number, real: Functions
) -> Number:
    """By how much growth lowers `ln_ellipsoid_failure`. The volume is that after T pulls."""
    ratio = growth * growth / (sigma * sigma)
    return 2 * ratio * real.ln(horizon) + real.min(ratio, 1) * volume / 2
