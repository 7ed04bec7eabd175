"""The settings of EXP3."""

from dataclasses import dataclass
from fractions import Fraction

from certify.kernel.regret.settings import Ranged
from certify.model.errors import FieldError
from certify.model.numbers import decimal_text


@dataclass(frozen=True, kw_only=True)
class Exp3(Ranged):
    """Draws from p = (1 − γ)·w/Σw + γ/n, and multiplies the drawn w by exp(γ·reward/(n·p))."""

    gamma: Fraction

    kind = "exp3"

    def __post_init__(self) -> None:
        Ranged.__post_init__(self)
        if not 0 < self.gamma <= 1:
            raise FieldError("follower.gamma", "must be above 0, and at most 1")

    @property
    def description(self) -> str:
        return f"EXP3 with gamma = {decimal_text(self.gamma)}"
