"""The noise on a follower's rewards."""

from dataclasses import dataclass
from fractions import Fraction

from certify.model.errors import FieldError


@dataclass(frozen=True)
class Noise:
    """σ-sub-Gaussian noise on the follower's rewards; claims may fail with probability δ."""

    sigma: Fraction
    delta: Fraction = Fraction(1, 20)
    bernoulli: bool = False  # rewards are 0 or 1, so σ = ½

    def __post_init__(self) -> None:
        if self.sigma < 0 or (self.bernoulli and self.sigma != Fraction(1, 2)):
            raise FieldError("noise.sigma", "must be 0 or more, and is 1/2 for 0/1 rewards")
        if not 0 < self.delta < 1:
            raise FieldError("noise.delta", "is a chance of failure: write one between 0 and 1")
