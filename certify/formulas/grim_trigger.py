"""The grim triggers of the second paper. A pull's claim is v under GGTM, and L under OptGTM."""

from certify.formulas.numbers import Functions, Number


def allowance(pulls: Number, horizon: Number, real: Functions) -> Number:
    """W(n) = 2√(n ln T)."""
    return 2 * real.sqrt(pulls * real.ln(horizon))


def excess_after(excess: Number, claim: Number, reward: Number) -> Number:
    """Σ claims − Σ rewards, one pull later. The trigger fires once it is above W(n)."""
    return excess + (claim - reward)


def removal_margin(excess: Number, pulls: Number, horizon: Number, real: Functions) -> Number:
    """The trigger fires once this is positive."""
    return excess - allowance(pulls, horizon, real)


def safe_excess(pulls: Number, horizon: Number, tolerance: Number, real: Functions) -> Number:
    """An excess that stays `tolerance` clear of the trigger, at this pull and at each later one."""
    return allowance(pulls, horizon, real) - tolerance


def lower_index(mean: Number, width_squared: Number, real: Functions) -> Number:
    """L = ⟨θ̂, x⟩ − w, with w² = ρ²·xᵀV⁻¹x."""
    return mean - real.sqrt(width_squared)


def upper_index(mean: Number, width_squared: Number, real: Functions) -> Number:
    """U = ⟨θ̂, x⟩ + w."""
    return mean + real.sqrt(width_squared)


def root_sign(plain: Number, factor: Number, square: Number) -> Number:
    """A number with the sign of plain + factor·√square, and no root in it."""
    return plain * abs(plain) + factor * abs(factor) * square


def lead_signs(lead: Number, own_square: Number, other_square: Number) -> tuple[Number, Number]:
    """Both are positive exactly if lead + √own_square > √other_square."""
    return (
        root_sign(lead, 1, own_square),
        root_sign(lead * lead + own_square - other_square, 2 * lead, own_square),
    )


def whole_lead_signs(
    lead: Number, own_square: Number, other_square: Number, bottom: Number
) -> tuple[Number, Number]:
    """`lead_signs` of three fractions, from their numerators over one positive denominator."""
    return lead_signs(lead, own_square * bottom, other_square * bottom)


def updated_inverse(
    top: list[list[Number]], bottom: Number, x: list[Number], scale: Number
) -> tuple[list[list[Number]], Number]:
    """Sherman–Morrison without a division: from V⁻¹ = top/bottom to (V + xxᵀ/scale²)⁻¹."""
    direction = [sum(entry * part for entry, part in zip(row, x, strict=True)) for row in top]
    pivot = bottom * scale * scale + sum(u * part for u, part in zip(direction, x, strict=True))
    return [
        [entry * pivot - u * v for entry, v in zip(row, direction, strict=True)]
        for row, u in zip(top, direction, strict=True)
    ], bottom * pivot


def ln_noise_failure(horizon: Number, sigma: Number, real: Functions) -> Number:
    """ln of a bound on the chance that one arm's noise sums to less than −W(n) for some n ≤ T."""
    return (1 - 2 / (sigma * sigma)) * real.ln(horizon)


def ln_ellipsoid_failure(
    spare_radius: Number, sigma: Number, features: Number, horizon: Number, real: Functions
) -> Number:
    """The ln δ at which Lemma E.1's radius after T pulls exceeds ‖θ‖'s bound by `spare_radius`."""
    volume = features * real.ln(1 + horizon / features)
    return (volume - spare_radius * spare_radius / (sigma * sigma)) / 2


def chance_of_any(events: Number, chance: Number, real: Functions) -> Number:
    """The union bound, for events that each have at most this chance."""
    return real.min(events * chance, 1)
