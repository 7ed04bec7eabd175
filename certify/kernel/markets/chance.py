"""The chance that a trigger ever fires on a truthful arm, under σ-sub-Gaussian noise.

Under GGTM such an arm's excess is minus the sum of its noise. Under OptGTM it is at most that
while the true weights θ lie in the arm's confidence ellipsoid. The paper's Lemma E.1 makes that
likely if ‖θ‖ ≤ `theta_norm` and the arm's true features have norms of at most 1.
"""

from decimal import ROUND_CEILING, Decimal
from fractions import Fraction

from certify.formulas.grim_trigger import chance_of_any, ln_ellipsoid_failure, ln_noise_failure
from certify.formulas.radius import ln_gain_from_growth, ln_volume
from certify.kernel.interval import REAL, Interval
from certify.kernel.markets.values import FalseRemoval, PlatformRules
from certify.model.numbers import to_decimal

_LEAST_LN = Decimal(-115)  # chances below about 10⁻⁵⁰ are all stated as that


def _chance(ln: Interval) -> Fraction:
    """An upper bound on the chance that has this logarithm."""
    up = ln.reals.up
    return Fraction(up.next_plus(up.exp(min(max(ln.high, _LEAST_LN), Decimal(0)))))


def false_removal(rules: PlatformRules, arms: int, features: int) -> FalseRemoval | None:
    if rules.sigma is None:
        return None
    sigma, chance = rules.sigma, Fraction(0)
    if sigma:
        chance += _chance(ln_noise_failure(rules.horizon, sigma, REAL))
    if rules.radius is not None and rules.theta_norm is not None:
        bias_squared = rules.penalty * rules.theta_norm**2
        if rules.radius**2 < bias_squared:  # the ellipsoid may miss θ from the start
            chance += 1
        elif sigma:
            spare = max((rules.radius - REAL.sqrt(bias_squared)).lower, 0)
            horizon, growth = rules.horizon, rules.radius_growth or 0
            volume = ln_volume(horizon, features, rules.penalty, REAL)
            chance += _chance(
                ln_ellipsoid_failure(spare, sigma, features, horizon / rules.penalty, REAL)
                - ln_gain_from_growth(growth, sigma, volume, horizon, REAL)
            )
    one, any_ = (
        Fraction(to_decimal(Fraction(chance_of_any(k, chance, REAL)), 3, ROUND_CEILING))
        for k in (1, arms)
    )
    return FalseRemoval(one, any_)
