"""The chance that a trigger ever fires on a truthful arm, under σ-sub-Gaussian noise.

Under GGTM its excess is −Ση. Under OptGTM it is at most that while its ellipsoid holds θ, which
Lemma E.1 makes likely if ‖θ‖ ≤ `theta_norm` and its contexts have norms of at most 1.
"""

from decimal import ROUND_CEILING, Decimal
from fractions import Fraction

from certify.formulas.grim_trigger import ln_ellipsoid_failure, ln_noise_failure
from certify.kernel.interval import Interval, reals
from certify.kernel.markets.values import FalseRemoval, PlatformRules
from certify.model.numbers import to_decimal

_LEAST_LN = Decimal(-115)  # chances below about 10⁻⁵⁰ are all stated as that


def _chance(ln: Interval) -> Fraction:
    up = ln.reals.up
    return Fraction(up.next_plus(up.exp(min(max(ln.high, _LEAST_LN), Decimal(0)))))


def false_removal(rules: PlatformRules, arms: int, features: int) -> FalseRemoval | None:
    if rules.sigma is None:
        return None
    real, sigma, chance = reals(40), rules.sigma, Fraction(0)
    if sigma:
        chance += _chance(ln_noise_failure(rules.horizon, sigma, real))
    if rules.radius is not None and rules.theta_norm is not None:
        spare, horizon = rules.radius - rules.theta_norm, Fraction(rules.horizon)
        if spare < 0:
            chance += 1
        elif sigma:
            chance += _chance(ln_ellipsoid_failure(spare, sigma, features, horizon, real))
    one, any_ = (
        Fraction(to_decimal(min(k * chance, Fraction(1)), 3, ROUND_CEILING)) for k in (1, arms)
    )
    return FalseRemoval(one, any_)
