"""The key `noise` of a stored instance."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from certify.model.errors import FieldError
from certify.model.noise import Noise


@dataclass(frozen=True)
class StoredNoise:
    kind: Literal["bernoulli"] | None
    sigma: Fraction | None
    delta: Fraction


BERNOULLI = Noise(Fraction(1, 2), bernoulli=True)


def noise_of(stored: str | StoredNoise) -> Noise:
    if isinstance(stored, str):
        return BERNOULLI
    if (stored.kind is None) == (stored.sigma is None):
        raise FieldError("noise", "must hold either `sigma` or `kind`")
    sigma = BERNOULLI.sigma if stored.sigma is None else stored.sigma
    return Noise(sigma, stored.delta, bernoulli=bool(stored.kind))
