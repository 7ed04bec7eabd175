"""OptGTM's scores under a growing radius. That holds a logarithm, so widths are intervals."""

from fractions import Fraction
from typing import NamedTuple

from certify.formulas.grim_trigger import upper_index
from certify.formulas.radius import grown_radius, ln_volume
from certify.kernel.interval import Interval, Reals
from certify.kernel.markets.scores import Ridge, is_above_zero
from certify.kernel.markets.values import ExactVector, PlatformRules


class GrownScore(NamedTuple):
    mean: Fraction
    width_squared: Interval
    origin: tuple[int, Fraction | int]  # the pulls and xᵀV⁻¹x, which fix the width

    def beats(self, other: "GrownScore", tolerance: Fraction) -> bool:
        """Whether this upper index exceeds the other by more than the tolerance."""
        lead, real = self.mean - other.mean - tolerance, self.width_squared.reals
        if self.origin == other.origin:  # intervals could never show this tie
            return lead > 0
        own = upper_index(lead, self.width_squared, real)
        return is_above_zero(own - upper_index(0, other.width_squared, real))


class GrowingRidge:
    def __init__(self, features: int, rules: PlatformRules, real: Reals) -> None:
        self.estimate = Ridge(features, Fraction(1), rules.penalty)
        self.features, self.rules, self.real, self.pulls = features, rules, real, 0
        self._grow()

    def _grow(self) -> None:
        rules, real = self.rules, self.real
        volume = ln_volume(self.pulls, self.features, rules.penalty, real)
        radius = grown_radius(rules.radius, rules.radius_growth, volume, rules.horizon, real)
        self.radius_squared = radius * radius

    def score(self, report: ExactVector) -> GrownScore:
        mean, spread = self.estimate.score(report)
        return GrownScore(mean, self.radius_squared * spread, (self.pulls, spread))

    def learn(self, report: ExactVector, reward: Fraction) -> None:
        self.estimate.learn(report, reward)
        self.pulls += 1
        self._grow()
