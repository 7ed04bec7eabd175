"""What is claimed of a game in coverage form. Field names are the JSON keys.

These stand in for the shapes of a listed game, with a coverage for each mixture.
"""

from dataclasses import dataclass
from fractions import Fraction

from certify.kernel.box.values import BoxCertificate
from certify.kernel.game.values import Span
from certify.kernel.values import Certificate
from certify.model.game import Action, Mixture

# For each target, at most two rewards at which its rivals' needs are added up. See faces.py.
Levels = tuple[tuple[Fraction, ...], ...]


@dataclass(frozen=True)
class CoverageSse:
    value: Fraction
    coverage: Mixture
    response: Action
    levels: Levels

    @property
    def mix(self) -> Mixture:
        return self.coverage


@dataclass(frozen=True)
class CoverageSseRange:
    """`coverage` earns at least `at_least`. The same levels serve all three other bounds."""

    at_least: Fraction
    at_most: Fraction
    coverage: Mixture
    follower: Span
    levels: Levels

    @property
    def mix(self) -> Mixture:
        return self.coverage


@dataclass(frozen=True)
class CoverageRobust:
    """As `Robust`, where `mix` and `plain_mix` are coverages."""

    mix: Mixture
    value: Fraction
    plain_mix: Mixture
    plain_value: Fraction
    at_most: Fraction
    lowered: tuple[Action, ...]
    levels: Levels


@dataclass(frozen=True)
class CoverageCertificate(Certificate):
    sse: CoverageSse | None = None  # type: ignore[assignment]


@dataclass(frozen=True)
class CoverageBoxCertificate(BoxCertificate):
    sse_range: CoverageSseRange | None = None  # type: ignore[assignment]
    robust: CoverageRobust | None = None  # type: ignore[assignment]
