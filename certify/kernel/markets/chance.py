"""The chance that a trigger ever fires on a truthful arm, under σ-sub-Gaussian noise.

Under GGTM such an arm's excess is minus the sum of its noise. Under OptGTM it is at most that
while the true weights θ lie in the arm's confidence ellipsoid. The paper's Lemma E.1 makes that
likely if ‖θ‖ ≤ `theta_norm` and the arm's true features have norms of at most 1.
"""

from decimal import ROUND_CEILING, Decimal
from fractions import Fraction

from certify.formulas.grim_trigger import chance_of_any, ln_ellipsoid_failure, ln_noise_failure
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
        spare, horizon = rules.radius - rules.theta_norm, Fraction(rules.horizon)
        if spare < 0:  # the ellipsoid may miss θ from the start
            chance += 1
        elif sigma:
            chance += _chance(ln_ellipsoid_failure(spare, sigma, features, horizon, REAL))
    one, any_ = (
        Fraction(to_decimal(Fraction(chance_of_any(k, chance, REAL)), 3, ROUND_CEILING))
        for k in (1, arms)
    )
    return FalseRemoval(one, any_)
